import assert from 'node:assert/strict';
import { samplePayload } from '../../../../lib/subjects/flow/starter/payload';

const change = (to) => ({ type: 'change', rules: [{ t: 'set', p: 'payload', to, tot: 'msg' }] });

/** The source feeds all the others. */
function guess(source, ...others) {
  const live = new Map(others.map((node, index) => [`n${index}`, node]));
  return samplePayload({ ...source, wires: [[...live.keys()]] }, live);
}

describe("the payloads of init's first scenario", () => {
  it('have the fields that every branch reads', () => {
    const gauge = { type: 'ui_gauge', format: '{{msg.payload.air.rh}}' };
    assert.deepEqual(guess({ type: 'mqtt in' }, change('payload.temp'), gauge), { temp: 1, air: { rh: 1 } });
  });

  it('suit a switch that lies past a node which only copies a field', () => {
    const copy = {
      type: 'change',
      rules: [{ t: 'set', p: 'shut', pt: 'flow', to: 'payload.contact' }],
      wires: [['test']],
    };
    const test = { type: 'switch', property: 'payload.contact', rules: [{ t: 'true' }] };
    const live = new Map(Object.entries({ copy, test }));
    assert.deepEqual(samplePayload({ type: 'mqtt in', wires: [['copy']] }, live), { contact: true });
  });

  it('are text where a socket feeds a JSON node', () => {
    assert.equal(guess({ type: 'websocket in' }, { type: 'json' }, change('payload.id')), '{"id":1}');
  });

  it('are what a widget can send', () => {
    const fields = [
      { value: 'who', type: 'text' },
      { key: 'age', type: 'number' },
    ];
    assert.deepEqual(guess({ type: 'ui_form', options: fields }), { who: 'example', age: 1 });
    assert.equal(guess({ type: 'ui-dropdown', options: [{ value: 'eco' }] }), 'eco');
    assert.equal(guess({ type: 'ui_slider', min: '16', max: '28' }), 16);
    assert.equal(guess({ type: 'ui_slider', min: -20, max: 0 }), 0);
  });
});
