<?xml version="1.0" encoding="UTF-8"?>
<event_type name="TerminalEvent">
  <block name="feeds" repeat="360">
    <field name="terminal" type="ComplexType">
      <field name="id" type="ComplexType" quotes="true">
        <attribute type="String" value="T"/>
        <attribute type="Integer" min="1" max="6"/>
      </field>
    </field>
    <field name="timestamp" type="Long" begin="0" step="5000"/>
    <field name="type" type="ComplexType" quotes="true" chooseone="true">
      <attribute type="String" value="Checkin"/>
      <attribute type="String" value="Cancelled"/>
      <attribute type="String" value="Completed"/>
      <attribute type="String" value="OutOfOrder"/>
      <attribute type="String" value="LowPaper"/>
      <attribute type="String" value="Status"/>
    </field>
  </block>
</event_type>
