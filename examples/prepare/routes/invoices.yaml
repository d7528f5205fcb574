# A partner sends XML, which Lakeferry does not read by itself.
- route:
    id: invoices
    from:
      uri: inbox:in/*.xml
      parameters:
        prepare: direct:invoices-to-csv
      steps:
        - to: lakeferry:invoices

# It gets each new file as a stream. Its last body is what loads.
- route:
    id: invoices-to-csv
    from:
      uri: direct:invoices-to-csv
      steps:
        - log: "Converting ${header.CamelFileNameOnly}"
        - to: xslt:file:invoices.xsl
