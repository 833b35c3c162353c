<opsa-mef>
  <define-fault-tree name="T">
    <define-gate name="top">
      <nand>
        <xor><basic-event name="a"/><event name="c.g" type="gate"/></xor>
        <cardinality min="1" max="1"><basic-event name="a"/><basic-event name="b"/></cardinality>
        <imply><not><basic-event name="b"/></not><constant value="false"/></imply>
      </nand>
    </define-gate>
    <define-component name="c" role="private">
      <define-gate name="g"><iff><basic-event name="a"/><basic-event name="d"/></iff></define-gate>
    </define-component>
  </define-fault-tree>
</opsa-mef>
