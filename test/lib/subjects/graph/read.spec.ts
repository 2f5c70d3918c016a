import assert from 'node:assert/strict';
import { describeTransition, transitionsOf } from '../../../../lib/subjects/graph/model';
import { isModel } from '../../../../lib/subjects/graph/read/format';
import { graph, modelOf, read, SHOP } from './support';

function outline(written) {
  const model = modelOf(written);
  const finals = model.states.filter(({ final }) => final).map(({ name }) => `${name} ends`);
  return [...transitionsOf(model).map((step) => describeTransition(model, step)), ...finals].sort();
}

const vertex = (id, name) =>
  `<mxCell id="${id}" vertex="1"><de.upb.adt.tsd.EventNode name="${name}"/></mxCell>\n`;
const edge = (from, to) => `<mxCell id="e" edge="1" source="${from}" target="${to}"/>\n`;
const mxe = (...cells) => `<mxGraphModel><root><mxCell id="0"/>\n${cells.join('')}</root></mxGraphModel>`;
const walker = (edges, more = {}) => ({
  startElementId: 'e0',
  vertices: [
    { id: 'a', name: 'v_Off' },
    { id: 'b', name: 'v_On', properties: [] },
  ],
  edges: edges.map(([name, sourceVertexId, targetVertexId, rest], at) => ({
    id: `e${at}`,
    name,
    sourceVertexId,
    targetVertexId,
    ...rest,
  })),
  ...more,
});
const machine = (a, more = {}) => ({ initial: 'a', states: { a, b: {}, ...more } });

describe('reading a model', () => {
  it('tells models from flows', () => {
    const texts = ['{"states": {}}', '{"models": []}', '{"arcs": []}', '[{"states": 1}]', '{"flows": []}'];
    assert.deepEqual(
      texts.map((text) => isModel({ name: 'x.json', text })),
      [true, true, true, false, false],
    );
  });

  it('takes repeated arcs and stray blanks as the clean graph', () => {
    assert.deepEqual(outline({ arcs: [...SHOP.arcs, [' open ', 'pay\n'], ['pay', ' ]']] }), outline(SHOP));
  });

  it('puts a refinement in the place of its node', () => {
    const written = { ...graph('[a ab b]'), nodes: { a: graph('[x [y xy y]') } };
    assert.deepEqual(outline(written), ['[ → a › x', '[ → a › y', 'a › x → a › y', 'a › y → b', 'b ends']);
    assert.deepEqual(modelOf(written).events.sort(), ['b', 'x', 'y']);
  });

  it('reads .mxe, where nodes may share a name', () => {
    const cells = [vertex(1, '['), vertex(2, 'put &#10;coin'), vertex(3, 'put coin'), vertex(4, ']')];
    const text = mxe(...cells, edge(1, 2), edge(2, 3), edge(3, 4));
    assert.deepEqual(outline(text), ['[ → put coin', 'put coin (2) ends', 'put coin → put coin (2)']);
    assert.deepEqual(modelOf(text).events, ['put coin']);
  });

  it("reads GraphWalker's start edges, blocked elements and shared states", () => {
    const first = walker([
      ['e_Init', undefined, 'a'],
      ['e_On', 'a', 'b'],
      ['e_No', 'b', 'a', { properties: { blocked: true }, guard: 'x' }],
    ]);
    first.vertices[1].sharedState = 'ON';
    const second = walker(
      [
        ['e_Unused', null, 'a'],
        ['e_Dim', 'a', 'a'],
      ],
      { vertices: [{ id: 'a', name: 'v_Lit', sharedState: 'ON' }] },
    );
    const models = [first, second];
    assert.deepEqual(outline({ models }), [
      'start –e_Init→ v_Off',
      'v_Off ends',
      'v_Off –e_On→ v_On',
      'v_On ends',
      'v_On –e_Dim→ v_On',
    ]);
    assert.match(read({ models }).warnings[0], /"e_Unused" is left out/);
  });

  it('warns of a property that XState does not have', () => {
    assert.match(
      read(machine({ on: { x: 'b' }, On: {} })).warnings[0],
      /^m\.json:\d+:\d+: "On" means nothing/,
    );
  });

  it('takes names that objects have too', () => {
    const text =
      '{"initial": "constructor", "states": {"constructor": {"on": {"toString": "__proto__"}}, "__proto__": {}}}';
    assert.ok(outline(text).includes('constructor –toString→ __proto__'));
  });

  const FAULTS = [
    [graph('[a a] ba'), /:\d+:\d+: the node "b" cannot be reached from "\["/],
    [graph('[a a] ab bc cb'), /the nodes "b", "c" cannot reach "\]"/],
    [graph('[a a] a['), /the arc from "a" to "\[" enters the start/],
    [graph('[a a] ]a'), /the arc from "\]" to "a" leaves the finish/],
    [graph('ab b]'), /no arc leaves the start/],
    [graph('[a'), /no arc enters the finish/],
    [graph('[]'), /the model has no event/],
    [graph('[a ab]'), /the arc \["a","b","\]"\] is not a pair/],
    [{ arcs: [['[', ' ']] }, /this name is empty/],
    [{ arcs: [['[', null]] }, /"arcs.0.1" must be of type string or number/],
    [{ ...graph('[a a]'), nodes: { b: {} } }, /no arc touches the node "b"/],
    [{ ...graph('[a [b a] b]'), nodes: { b: { event: 'a' } } }, /"a" leads from "\[" both to "a" and to "b"/],
    [{ arcs: Array(100_001).fill(['[', 'a']) }, /more arcs than the limit of 100000/],
    [[], /this is not a model/],
    [mxe(vertex(1, '['), edge(1, 9)), /m\.json:3:1: the arc e from "\[" has a loose end/],
    ['<svg/>', /starts with <mxGraphModel>, not <svg>/],
    [{ models: [walker([['e_On', 'a', 'b', { guard: 'n > 1' }]])] }, /the edge "e_On" has the guard "n > 1"/],
    [{ models: [walker([['e_On', 'a', 'z']])] }, /the edge "e_On" leads to no vertex/],
    [
      {
        models: [
          walker([
            ['go', 'a', 'b'],
            ['go', 'a', 'a'],
          ]),
        ],
      },
      /not deterministic: "go" leads from "v_Off"/,
    ],
    [{ models: [walker([], { startElementId: 'z' })] }, /the start element "z"/],
    [
      machine({ on: { x: { target: 'b', guard: { type: 'isHot' } } } }),
      /state "a" .* the guard "isHot" on "x"/,
    ],
    [machine({ on: { x: [{ target: 'b', cond: 'old' }] } }), /the guard "old"/],
    [machine({ after: { 500: 'b' } }), /state "a" .* \("after"\)/],
    [machine({ always: 'b' }), /\("always"\)/],
    [machine({ invoke: { src: 'fetch' } }), /\("invoke"\)/],
    [machine({ type: 'parallel' }), /the type "parallel"/],
    [machine({ type: 'history' }), /the type "history"/],
    [machine({ on: { '*': 'b' } }), /wildcard/],
    [machine({ entry: [{ type: 'xstate.raise' }] }), /raises an event/],
    [machine({ on: { x: ['a', 'b'] } }), /not deterministic: "x" leads from "a"/],
    [machine({ on: { x: 'c' } }), /the target "c" of the state "a" does not exist/],
    [machine({ on: { x: 'a' } }), /the state "b" cannot be reached from the initial state/],
    [
      machine({ on: { x: 'b', y: 'c' } }, { c: { type: 'final' } }),
      /the state "b" cannot reach a final state/,
    ],
    [
      machine({ initial: 'i', states: { i: { type: 'final' } }, onDone: 'a' }),
      /"onDone" leads from the state "a" back to it/,
    ],
    [{ initial: 'z', states: { a: {} } }, /the machine has no state "z" to start in/],
    [{ states: { a: {} } }, /the machine needs an "initial" state/],
  ];
  for (const [written, message] of FAULTS)
    it(`refuses, at its place: ${message.source}`, () => {
      assert.throws(
        () => read(written),
        (error) => message.test(error.message) && error.place.line > 0,
      );
    });
});
