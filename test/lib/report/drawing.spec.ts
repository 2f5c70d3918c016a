import assert from 'node:assert/strict';
import fc from 'fast-check';
import { arrange, markUnreached } from '../../../lib/kernel/drawing';
import { renderHtmlReport } from '../../../lib/report';
import { campaignOf } from './campaign';
import { drawnCampaign } from './drawn-flow';

const shapeOf = (element, more = {}) => ({
  element,
  title: 'part',
  x: 0,
  y: 0,
  width: 100,
  height: 30,
  lines: [element],
  fill: '#eee',
  inputs: 1,
  outputs: 1,
  ...more,
});
const drawingOf = (...shapes) => ({
  icons: {},
  sheets: [{ id: 's', title: 'Sheet', frames: [], connectors: [], shapes }],
});

describe('the drawing of a subject', () => {
  describe('of a flow', () => {
    let sheets, icons;
    const shape = (id) => sheets.flatMap(({ shapes }) => shapes).find(({ element }) => element === id);
    before(async () => ({ sheets, icons } = (await drawnCampaign({ budget: 0 })).drawing));

    it('has a sheet for each tab and subflow that runs', () => {
      assert.deepEqual(
        sheets.map(({ title }) => title),
        ['Tab', 'Scale'],
      );
      assert.equal(shape('instance').opens, sheets[1].id);
      assert.deepEqual(shape('instance').lines, ['Scale']);
    });

    it('centres each node on its position, at the size and with the icon that the editor gives it', () => {
      const { x, y, width, height, inputs, outputs, icon } = shape('hot?');
      assert.deepEqual([x, y, width, height, inputs, outputs], [150, 85, 100, 30, 1, 2]);
      assert.match(icons[icon.name], /^<svg/);
      assert.deepEqual([shape('in').width, shape('in').inputs, shape('in').lines], [30, 0, []]);
      assert.deepEqual(
        sheets[0].frames.map(({ x, y, width, height }) => [x, y, width, height]),
        [[14, 39, 400, 100]],
      );
    });

    it('has the wires, with those of a subflow to its ports', () => {
      assert.deepEqual(
        sheets.map(({ connectors }) =>
          connectors.map(({ from, output, to }) => `${from} ${output} ${shape(to).title}`),
        ),
        [
          ['in 0 switch', 'hot? 0 debug', 'hot? 1 subflow', 'instance 0 debug', 'campaign 0 debug'],
          ['inner 0 function', 'clamp 0 output 1'],
        ],
      );
    });

    it('marks the nodes that no scenario reached, and not one that is disabled or shows a campaign’s result', () => {
      const unreached = sheets.flatMap(({ shapes }) => shapes.filter((each) => each.unreached));
      assert.deepEqual(
        unreached.map(({ element }) => element),
        ['in', 'fan'],
      );
      assert.equal(shape('off').disabled, true);
    });
  });

  it('calls nothing unreached when a run could not be measured', () => {
    const drawing = drawingOf(shapeOf('a', { reachedBy: ['a'] }));
    assert.equal(markUnreached(drawing, [new Set()]).sheets[0].shapes[0].unreached, true);
    assert.equal(markUnreached(drawing, [new Set(), undefined]).sheets[0].shapes[0].unreached, undefined);
  });

  it('arranges shapes that have no positions so that none overlap, loops or not', () => {
    const end = fc.nat(11).map(String);
    const shapes = Array.from({ length: 12 }, (_, index) => shapeOf(`${index}`, { width: 40 + 20 * index }));
    const apart = (a, b) =>
      a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y;
    fc.assert(
      fc.property(fc.array(fc.record({ from: end, to: end, output: fc.constant(0) })), (connectors) => {
        const placed = arrange(shapes, connectors);
        return placed.every((one) => placed.every((other) => one === other || apart(one, other)));
      }),
      { seed: 1 },
    );
  });

  it('says how many undetected faults have no shape', () => {
    assert.match(
      renderHtmlReport(campaignOf({ drawing: drawingOf(shapeOf('other')) })),
      /Not drawn: 2 undetected faults/,
    );
    assert.doesNotMatch(renderHtmlReport(campaignOf({ drawing: drawingOf(shapeOf('n1')) })), /Not drawn/);
  });
});
