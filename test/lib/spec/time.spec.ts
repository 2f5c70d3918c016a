import assert from 'node:assert/strict';
import { createMonitor } from '../../../lib/spec';
import { declare, judge, parse } from './support';

const ABC = declare('abc');

/** Plays `a@0 b@5 @9`, in seconds. Gives each violation as `late@time` or `a@time`, and then the verdict. */
function play(text, script) {
  const monitor = createMonitor(parse(`${ABC} Main = ${text};`));
  const outcome = [];
  for (const [, event, seconds] of script.matchAll(/(\w?)@([\d.]+)/g)) {
    for (const { time } of monitor.advance(seconds * 1000)) outcome.push(`late@${time / 1000}`);
    if (event && monitor.check({ event })) outcome.push(`${event}@${seconds}`);
  }
  return [...outcome, monitor.verdict()].join(' ');
}

describe('time in specifications', () => {
  for (const [text, script, outcome] of [
    ['a b within 5s', 'a@10 b@15', 'accepted'],
    ['a b within 5s', 'a@10 @15', 'pending'],
    ['a b within 5s', 'a@10 @15.001', 'late@15 pending'],
    ['a b within 5s', 'a@10 @100 b@200', 'late@15 accepted'],
    ['(a b) within 5s', 'a@4 b@6', 'late@5 accepted'],
    ['(a within 5s)*', 'a@5 a@10 @100 a@101 @200', 'late@15 late@106 accepted'],
    ['(a within 5s)?', '@6', 'late@5 accepted'],
    ['(a within 5s)!', '@6', 'late@5 accepted'],
    ['(a within 5s){2} b', 'a@4 a@8 b@99', 'accepted'],
    ['a* b within 5s', 'a@4 a@8 b@13', 'accepted'],
    ['a* b within 5s', 'a@4 b@10', 'late@9 accepted'],
    ['(a* b) within 5s', 'a@4 b@6', 'late@5 accepted'],
    ['(a b?) within 5s c', 'a@1 b@6 c@7', 'b@6 accepted'],
    ['(a all) within 5s', 'a@1 b@2 b@6', 'b@6 accepted'],
    ['a within 5s all', 'a@1 b@6', 'accepted'],
    ['a within 2s | b within 5s', 'b@1 @9', 'late@2 pending'],
    ['a within 2s | b within 5s', '@9', 'late@2 late@5 pending'],
    ['(a* b within 5s | c) a', 'c@4 @6', 'late@5 pending'],
    ['a within 2s \\/ b within 5s', 'a@3 b@4', 'a@3 accepted'],
    ['a within 2s \\/ b within 5s', '@9', 'late@5 pending'],
    ['a within 2s \\/ b', '@9 b@10', 'accepted'],
    ['a within 2s /\\ a within 5s', 'a@3', 'late@2 accepted'],
    ['a >> (a within 5s)*', 'b@4 b@8', 'late@5 accepted'],
    ['(a (b within 2s)) within 9s', 'a@1 @20', 'late@3 late@9 pending'],
    ['a quiet 5s b', 'a@1 b@5.999 b@6', 'b@5.999 accepted'],
    ['a quiet 5s', 'a@1 @5', 'pending'],
    ['(a quiet 5s)*', 'a@0 a@1 a@5 @10', 'a@1 accepted'],
    ['a quiet 5s b within 2s', 'a@1 @99', 'late@8 pending'],
    ['quiet 1s quiet 2s a \\/ b', 'a@2 a@3', 'a@2 accepted'],
    ['(quiet 1s)*', '@1000000000', 'accepted'],
    ['a within 1h30min', '@5400 @5401', 'late@5400 pending'],
  ]) {
    it(`${text} on ${script}`, () => assert.equal(play(text, script), outcome));
  }

  it('reads the clock in a guard', () => {
    const text =
      'hit(w, t) matches {} with t == now() && countAbove(w, t - 10s) < 2; Main = R<[]>; R<w> = {let t; hit(w, t) R<push(w, t, 2)>}?;';
    const monitor = createMonitor(parse(text));
    const refused = [0, 1, 9, 10, 10.5, 11].filter(
      (seconds) => (monitor.advance(seconds * 1000), monitor.check({})),
    );
    assert.deepEqual(refused, [9, 10.5]);
  });

  it('leaves "within" and "quiet" free as names', () => {
    assert.equal(
      judge(`${declare(['within', 'quiet'])} Main = quiet within;`, [
        { event: 'quiet' },
        { event: 'within' },
      ]),
      'accepted',
    );
  });

  for (const [text, message] of [
    ['a within 5', /2:18: expected a duration with its unit/],
    ['within 5s a', /2:9: "within" follows what is due/],
    ['quiet 5s Main', /can come back to itself without taking an event/],
    ['if (now() > 1) a else b', /now\(\) can stand only in a guard/],
  ]) {
    it(`refuses ${text}`, () => assert.throws(() => parse(`${ABC} Main = ${text};`), message));
  }
});

describe('strings in specifications', () => {
  it('become numbers on request', () => {
    const text = 'warm matches {v:x} with number(x) > 20; Main = warm;';
    const values = [21, '21.5', ' 3e1\n', '19', '', '0x20', '21,5', true, null];
    assert.deepEqual(
      values.filter((v) => judge(text, [{ v }]) === 'accepted'),
      values.slice(0, 3),
    );
  });

  it('are ordered', () => {
    const text = "day matches {at:t} with t >= '07:00' && t < '22:00'; Main = day*;";
    assert.equal(judge(text, [{ at: '07:00' }, { at: '21:59' }, { at: '22:00' }]), 2);
  });

  for (const [filter, topic, matches] of [
    ['home/+/temp', 'home/hall/temp', true],
    ['home/+/temp', 'home/hall/a/temp', false],
    ['home/#', 'home', true],
    ['home/+', 'home', false],
    ['home/+', 'home/', true],
    ['#', '$SYS/load', false],
    ['+/load', '$SYS/load', false],
    ['$SYS/#', '$SYS/load', true],
  ]) {
    it(`${filter} ${matches ? 'matches' : 'does not match'} ${topic}`, () => {
      for (const declaration of [
        `{topic:topic('${filter}')}`,
        `{topic:topic('${filter.replace('+', '+x')}')}`,
        `{topic:t} with topicMatches('${filter}', t)`,
      ]) {
        assert.equal(judge(`t matches ${declaration}; Main = t;`, [{ topic }]), matches ? 'accepted' : 0);
      }
    });
  }

  it('bind the levels of a topic', () => {
    const text =
      "on(r) matches {t:topic('+r/on')}; off(r) matches {t:topic('+r/off')}; Main = {let r; on(r) (off(r) | Main)}?;";
    assert.equal(
      judge(
        text,
        ['a/on', 'b/on', 'a/off', 'a/off'].map((t) => ({ t })),
      ),
      3,
    );
    assert.throws(
      () => parse("t matches {t:topic('a/#/b')}; Main = t;"),
      /1:20: "#" cannot stand in an MQTT filter/,
    );
  });
});
