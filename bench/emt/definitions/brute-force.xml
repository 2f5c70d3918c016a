<?xml version="1.0" encoding="UTF-8"?>
<event_type name="Packet">
  <block name="feeds" repeat="6917">
    <field name="timestamp" type="Long" begin="1345370400000000000" step="80000000"/>
    <!-- The two directions of three conversations. -->
    <field name="source" type="ComplexType" quotes="true" dependence="true">
      <attribute type="String" value="192.168.1.66"/>
      <attribute type="String" value="192.168.1.10"/>
      <attribute type="String" value="192.168.1.20"/>
      <attribute type="String" value="192.168.1.10"/>
      <attribute type="String" value="192.168.1.20"/>
      <attribute type="String" value="198.51.100.7"/>
    </field>
    <field name="destination" type="ComplexType" quotes="true" dependence="source">
      <attribute type="String" value="192.168.1.10"/>
      <attribute type="String" value="192.168.1.66"/>
      <attribute type="String" value="192.168.1.10"/>
      <attribute type="String" value="192.168.1.20"/>
      <attribute type="String" value="198.51.100.7"/>
      <attribute type="String" value="192.168.1.20"/>
    </field>
    <field name="sourcePort" type="ComplexType" dependence="source">
      <attribute type="Integer" value="40000"/>
      <attribute type="Integer" value="22"/>
      <attribute type="Integer" value="40001"/>
      <attribute type="Integer" value="22"/>
      <attribute type="Integer" value="40002"/>
      <attribute type="Integer" value="80"/>
    </field>
    <field name="destinationPort" type="ComplexType" dependence="source">
      <attribute type="Integer" value="22"/>
      <attribute type="Integer" value="40000"/>
      <attribute type="Integer" value="22"/>
      <attribute type="Integer" value="40001"/>
      <attribute type="Integer" value="80"/>
      <attribute type="Integer" value="40002"/>
    </field>
    <field name="tcpFlags" type="ComplexType" chooseone="true">
      <attribute type="Integer" value="2"/>
      <attribute type="Integer" value="16"/>
      <attribute type="Integer" value="17"/>
      <attribute type="Integer" value="18"/>
      <attribute type="Integer" value="24"/>
    </field>
  </block>
</event_type>
