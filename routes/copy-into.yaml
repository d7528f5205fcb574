# Route 2 of 3: runs one statement for a batch of staged parts. Lakeferry sends the
# data, then any rejected rows, then the batch's line in lakeferry_history
# through here. It retries and checks the row count, so keep the sql step last,
# never mark its error handled, and never set 'force' = 'true'.
#
# Headers, already quoted for SQL:
#   LakeferryTable          the table's full name
#   LakeferrySelect         the casts and aliases that fill its columns
#   LakeferryLocation       the stage folder (Databricks only)
#   LakeferryFileFormat     CSV, or the fileFormat of a load with stageAs=original
#   LakeferryFiles          the parts, at most 1,000
#   LakeferryFormatOptions  how to read them
#   LakeferryCopyOptions    how to write them (Databricks only)
#   LakeferryBatchId        for your own log steps; not quoted
#
# The data source puts the token where <SAS> stands, so no exchange holds it.
# With stage.externalLocation=true it takes the WITH clause out.
- route:
    id: copy-into
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:copy-into
      steps:
        - choice:
            precondition: true
            when:
              - simple: "{{lakeferry.embedded}}"
                steps:
                  - setBody:
                      simple: |-
                        INSERT INTO ${header.LakeferryTable} BY NAME
                        SELECT ${header.LakeferrySelect}
                        FROM read_${header.LakeferryFileFormat}([${header.LakeferryFiles}], ${header.LakeferryFormatOptions})
            otherwise:
              steps:
                - setBody:
                    simple: |-
                      COPY INTO ${header.LakeferryTable}
                      FROM (
                        SELECT ${header.LakeferrySelect}
                        FROM ${header.LakeferryLocation}
                        WITH (CREDENTIAL (AZURE_SAS_TOKEN = '<SAS>'))
                      )
                      FILEFORMAT = ${header.LakeferryFileFormat}
                      FILES = (${header.LakeferryFiles})
                      FORMAT_OPTIONS (${header.LakeferryFormatOptions})
                      COPY_OPTIONS (${header.LakeferryCopyOptions})
        - to: sql:copy?dataSource=#warehouse&useMessageBodyForSql=true&allowNamedParameters=false
