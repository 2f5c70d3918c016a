import assert from 'node:assert/strict';
import { CompileError } from '../../../../lib/subjects/epl/errors';
import { parseModule } from '../../../../lib/subjects/epl/syntax/parse';
import { printExpression } from '../../../../lib/subjects/epl/syntax/print';
import { childrenOf } from '../../../../lib/subjects/epl/syntax/walk';

const selectIn = (text) => parseModule(text).statements[0].select;
const queryOf = (expression) => `select ${expression} from T`;
const expressionIn = (text) => selectIn(queryOf(text)).columns[0].expression;

/** The text with every operation in braces, cut from it at the tree's spans. */
function braced(text, tree, childrenIn) {
  const children = childrenIn(tree);
  let at = tree.start;
  let result = '';
  for (const child of children) {
    result += text.slice(at, child.start) + braced(text, child, childrenIn);
    at = child.end;
  }
  result += text.slice(at, tree.end);
  return children.length > 0 ? `{${result}}` : result;
}
const unbraced = (text) => text.replace(/[{}]/g, '');

/** `^` marks where the error has to point. */
function refuses(marked, message) {
  assert.throws(
    () => parseModule(marked.replace('^', '')),
    (error) => {
      assert.ok(error instanceof CompileError, error.stack);
      assert.match(error.message, message);
      assert.equal(error.at.start, marked.indexOf('^'), marked);
      return true;
    },
  );
}

describe('the EPL parser', () => {
  it("groups operators as Esper's grammar does", () => {
    for (const expected of [
      '{{a - b} - {c * d}}',
      '{a or {b and {not {c = d}}}}',
      '{{a = 1} & {not b}}',
      '{{{a | b} & c} and d}',
      '{{a < b} = {c >= d}}',
      '{{a || {b + c}} not like d}',
      '{{a between {1 + 1} and 3} and b}',
      '{{a in (1:2]} is not null}',
      '{{-a.b} * -2}',
      '{a -1}',
      '{case a when 1 then {b or c} else d end}',
      '{a > ALL (1, {f(x)})}',
    ]) {
      const text = unbraced(expected);
      assert.equal(braced(queryOf(text), expressionIn(text), childrenOf), expected);
    }
  });

  it('groups the operators of patterns', () => {
    const childrenIn = ({ operands, body, until, inner }) => operands ?? [body, until, inner].filter(Boolean);
    for (const expected of [
      '{{every a=A} -> {B or {C and {not D}}} -[3]> E}',
      '{every {A where timer:within(1 sec)}}',
      '{{every {[2] A}} and {[1:] B until {not C}}}',
      '{every-distinct(a.id, 1 min) {a=A while (a.ok)}}',
    ]) {
      const text = `select * from pattern [${unbraced(expected)}]`;
      assert.equal(braced(text, selectIn(text).from[0].origin.pattern, childrenIn), expected);
    }
  });

  it('reads constants with their types', () => {
    for (const [text, type, value] of [
      ['2147483647', 'int', 2147483647],
      ['-2147483648', 'long', -2147483648],
      ['5L', 'long', 5],
      ['9007199254740993', 'long', 9007199254740993n],
      ['010', 'int', 10],
      ['.5e1', 'double', 5],
      ['2d', 'double', 2],
      ['0.1f', 'float', Math.fround(0.1)],
      ["'it\\'s \\u00e9\\n // ;'", 'string', "it's én // ;"],
      ['TRUE', 'boolean', true],
    ]) {
      const literal = expressionIn(text);
      assert.deepEqual([text, literal.type, literal.value], [text, type, value]);
    }
  });

  it('reads both spellings of windows, comments, a header and dotted types', () => {
    for (const windows of [
      '.std:unique(id).win:time(1 min 5 sec)',
      '#unique(id)#win:time(1 MIN 5 seconds)',
    ]) {
      const text = `\uFEFFmodule a.b; import c.*;\r\n// one;\r\nSELECT /* two */ * FROM home.Room${windows} \`order\`;;`;
      const [{ origin, views, alias }] = selectIn(text).from;
      assert.deepEqual(
        [
          origin.filter.type.text,
          alias.text,
          views.map(({ name, args }) => `${name.text} ${printExpression(args[0])}`),
        ],
        ['home.Room', 'order', ['unique id', 'time 1 minutes 5 seconds']],
      );
    }
  });

  it('names columns as Esper 9 does', () => {
    for (const [text, name] of [
      ['-a', '-1*a'],
      ['a - (b - a)', 'a-b-a'],
      ['(a + b) * 2', '(a+b)*2'],
      ['PREV(a)', 'prev(1,a)'],
      ['prev(a, 1)', 'prev(1,a)'],
      ['COUNT(distinct a)', 'count(distinct a)'],
      ['MaxEver(a)', 'max(a)'],
      ['1e10', '1.0E10'],
      ['0.1f', '0.1'],
      ['a in [1:2]', 'a between 1 and 2'],
      ["s <> 'x'", 's!="x"'],
      ['current_timestamp', 'current_timestamp()'],
      ['(select a from T#lastevent)', 'a'],
      ['exists (select * from T#lastevent)', 'subselect_1'],
    ]) {
      assert.equal(printExpression(expressionIn(text)), name);
    }
  });

  it('says where a mistake is, and how to mend it', () => {
    refuses('select ^hour from T', /reserved word .*`hour`/);
    refuses('select * from T where a ^== 1', /compares with "="/);
    refuses('select * from T#time(5 ^mins)', /unit of time/);
    refuses('select * from T#time(5 sec 1 ^min)', /largest first/);
    refuses('select * from T\n^select * from U', /";" between/);
    refuses('select * from T group by a ^where b', /order of clauses/);
    refuses("select ^'a from T", /never closed/);
    refuses('select * from T where a = ^‘b’', /straight quotes/);
    refuses('select * from T ^-- note', /comment starts with/);
    refuses('select 1^_000 from T', /without "_"/);
    refuses('select ^9223372036854775808 from T', /too large/);
    refuses('select * from pattern [a=A where ^a.b > 1]', /parentheses after its type/);
    refuses('select * from A#keepall a join B#keepall b on ^a.x > b.x', /only equal/);
    refuses('select * from T where^\n\n', /end of the text/);
  });

  it('refuses by name what the engine lacks', () => {
    refuses('create ^dataflow D', /dataflow/);
    refuses("select * from ^sql:db['select 1']", /SQL stream/);
    refuses('select * from ^method:a.b()', /method stream/);
    refuses('expression ^js:f() [1] select f() from A', /script/);
    refuses('select ^new Date() from A', /"new"/);
    refuses('create ^variant schema V as *', /variant/);
  });

  it('holds to its limits', () => {
    const nested = (depth) => queryOf(`${'('.repeat(depth)}1${')'.repeat(depth)}`);
    parseModule(nested(99));
    assert.throws(() => parseModule(nested(100)), /nested more than 100/);
    assert.throws(() => parseModule(`select * from pattern [${'('.repeat(50_000)}`), /nested more than 100/);
    parseModule(queryOf(`${'a+'.repeat(1000)}a, ${'a+'.repeat(1000)}a`));
    assert.throws(() => parseModule(queryOf(`${'a+'.repeat(1001)}a`)), /at most 1000 operators/);
    assert.throws(() => parseModule(' '.repeat(1_000_001)), /at most 1,000,000 characters/);
  });
});
