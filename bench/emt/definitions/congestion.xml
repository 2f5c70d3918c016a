<?xml version="1.0" encoding="UTF-8"?>
<event_type name="Packet">
  <block name="feeds" repeat="133">
    <field name="timestamp" type="Long" begin="1345370400000000000" step="10000000"/>
    <!-- The two directions between each host and the router. -->
    <field name="source" type="ComplexType" quotes="true" dependence="true">
      <attribute type="String" value="192.168.1.20"/>
      <attribute type="String" value="192.168.1.1"/>
      <attribute type="String" value="192.168.1.21"/>
      <attribute type="String" value="192.168.1.1"/>
    </field>
    <field name="destination" type="ComplexType" quotes="true" dependence="source">
      <attribute type="String" value="192.168.1.1"/>
      <attribute type="String" value="192.168.1.20"/>
      <attribute type="String" value="192.168.1.1"/>
      <attribute type="String" value="192.168.1.21"/>
    </field>
    <field name="icmpType" type="Integer" min="0" max="11"/>
  </block>
</event_type>
