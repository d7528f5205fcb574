<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text" encoding="UTF-8"/>
  <xsl:template match="/">
    <xsl:text>number,issued,total&#10;</xsl:text>
    <xsl:for-each select="invoices/invoice">
      <xsl:value-of select="concat(@number, ',', issued, ',', total, '&#10;')"/>
    </xsl:for-each>
  </xsl:template>
</xsl:stylesheet>
