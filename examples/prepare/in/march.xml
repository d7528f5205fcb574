<?xml version="1.0" encoding="UTF-8"?>
<invoices>
  <invoice number="1001"><issued>2026-03-02</issued><total>120.50</total></invoice>
  <invoice number="1002"><issued>2026-03-03</issued><total>79.00</total></invoice>
</invoices>
