import assert from 'node:assert/strict';
import fc from 'fast-check';
import { exportModel } from '../../../../app';
import { createMonitor, parseSpecification } from '../../../../lib/spec';
import { graphs, machines, meaningOf, SHOP, TURNSTILE, wordsOver } from './support';

function compile(written, options) {
  const specification = parseSpecification({ name: 'model.rml', text: exportModel(written, 'rml', options) });
  assert.deepEqual(specification.warnings, []);
  return (events) => {
    const monitor = createMonitor(specification);
    const index = events.findIndex((event) => monitor.check(event));
    return index === -1 ? monitor.verdict() : index;
  };
}

const lines = (text) => text.split(' ').map((channel) => ({ channel }));

describe("a model's specification", () => {
  it("accepts exactly the model's traces, and refuses each other at its first illegal event", () => {
    const property = fc.property(fc.oneof(graphs, machines), (written) => {
      const { start, events, next, mayEnd } = meaningOf(written);
      const judge = compile(written);
      for (const word of wordsOver([...events, 'other'], 4)) {
        let at = start;
        const index = word.findIndex((event) => (at = next(at, event)) === undefined);
        const expected = index !== -1 ? index : mayEnd(at) ? 'accepted' : 'pending';
        assert.equal(judge(word.map((channel) => ({ channel }))), expected, word.join(' '));
      }
    });
    fc.assert(property, { seed: 3, numRuns: 60 });
  });

  it("takes what a probe posts, another property, and others' traffic", () => {
    assert.equal(compile(SHOP)([{ event: 'open' }, { event: 'pay' }]), 'accepted');
    const judge = compile(SHOP, { field: 'payload.action', ignoreOthers: true });
    assert.equal(
      judge([{ payload: { action: 'open' } }, { payload: 21 }, { payload: { action: 'open' } }]),
      2,
    );
  });

  it('follows each device by itself', () => {
    const judge = (text) =>
      compile(SHOP, { per: 'topic' })(
        text.split(' ').map((word) => ({ topic: word[0], event: word.slice(1) })),
      );
    assert.equal(judge('1open 2open 2cancel 1pay'), 'accepted');
    assert.equal(judge('1open 2open 1pay'), 'pending');
    assert.equal(judge('1open 2pay'), 1);
    assert.equal(judge('1open 1cancel 2open 1open'), 3);
  });

  it('asks for outputs, if told to', () => {
    const judge = compile(TURNSTILE, { outputs: true });
    assert.deepEqual(
      ['coin open push locked', 'coin locked', 'push'].map((text) => judge(lines(text))),
      ['accepted', 1, 'pending'],
    );
  });

  it("judges a flow's own lines through a binding", () => {
    const events = { coin: { channel: 'slot', data: { payload: 50 } }, push: { channel: 'arm' } };
    const outputs = { open: [{ channel: 'green' }, { channel: 'motor' }], locked: { channel: 'red' } };
    const judge = compile(TURNSTILE, { binding: { events, outputs } });
    const afterCoin = (text) =>
      judge([{ channel: 'red' }, { channel: 'slot', data: { payload: 50 } }, ...lines(text)]);
    assert.deepEqual(['motor log green arm red', 'green arm', 'red'].map(afterCoin), ['accepted', 3, 2]);
    assert.throws(
      () => compile(TURNSTILE, { binding: { events: { ...events, push: { wait: '5s' } } } }),
      /"push", as it sends no message, and no output/,
    );
    assert.throws(
      () => compile(TURNSTILE, { binding: { events: { ...events, push: { channel: 'slot' } } } }),
      /looks like that of "coin"/,
    );
  });

  it('knows a wait by the output that follows it', () => {
    const events = { coin: { channel: 'slot' }, push: { wait: '5s' } };
    const outputs = { open: { channel: 'green' }, locked: { channel: 'red' } };
    const judge = compile(TURNSTILE, { binding: { events, outputs } });
    assert.deepEqual(
      ['slot green red', 'slot green slot'].map((text) => judge(lines(text))),
      ['accepted', 2],
    );
  });

  it('keeps any name as text, and takes hundreds of choices', () => {
    const names = [
      "it's; Main = all; //",
      'Main',
      'empty',
      '温度',
      'a\\',
      ...Array.from({ length: 400 }, (_, at) => `e${at}`),
    ];
    const judge = compile({
      arcs: names.flatMap((name) => [
        ['[', name],
        [name, ']'],
      ]),
    });
    for (const channel of names) assert.equal(judge([{ channel }]), 'accepted');
    assert.equal(judge(lines('Main Main')), 1);
  });
});

describe("a model's pictures", () => {
  const hostile = {
    arcs: [
      ['[', '"]) --> <b>x</b>'],
      ['"]) --> <b>x</b>', ']'],
    ],
  };

  it('are Mermaid, with names as text', () => {
    const diagram = ['stateDiagram-v2', 'state "locked" as s0', 'state "open" as s1', '[*] --> s0'];
    const arrows = ['s0 --> s1 : coin', 's0 --> s0 : push', 's1 --> s0 : push', 's0 --> [*]'];
    assert.equal(exportModel(TURNSTILE, 'mermaid'), `${[...diagram, ...arrows].join('\n  ')}\n`);
    assert.match(exportModel(hostile, 'mermaid'), /^ {2}s1\(\["[^"<>\]]+"\]\)$/m);
  });

  it('are SVG, with names as text, up to a size', () => {
    assert.match(exportModel(hostile, 'svg'), /&#60;b&#62;x/);
    const chain = Array.from({ length: 200 }, (_, at) => [at === 0 ? '[' : at, at === 199 ? ']' : at + 1]);
    assert.throws(() => exportModel({ arcs: chain }, 'svg'), /more than 120 boxes/);
  });
});
