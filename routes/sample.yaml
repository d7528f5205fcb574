# A load: every new CSV file in sample/ goes into the table orders, once.
# Copy this file for your own loads, and delete it when you have one.
- route:
    id: sample
    from:
      uri: inbox:sample/orders_*.csv
      parameters:
        schedule: 30s
      steps:
        - to:
            uri: lakeferry:orders
