// USE's three languages: class models, OCL, and the statements of SOIL. tree.ts has the shapes that come out.
// No rule reads an expression twice, so time grows with the text alone.
{{
const RESERVED = new Set(`and attributes begin constraints context div do else end endif existential false if
  implies in inv let not null operations or post pre statemachines then true xor`.split(/\s+/));
const TYPE_TESTS = new Set(['oclAsType', 'oclIsKindOf', 'oclIsTypeOf', 'selectByKind', 'selectByType']);
const LEVELS = { implies: 1, or: 2, xor: 3, and: 4, '=': 5, '<>': 5, '<': 6, '>': 6, '<=': 6, '>=': 6,
  '+': 7, '-': 7, '*': 8, '/': 8, div: 8 };
const ESCAPES = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

function byPrecedence(head, tail) {
  let next = 0;
  const climb = (left, least) => {
    while (next < tail.length && LEVELS[tail[next][0].text] >= least) {
      const [operator, operand] = tail[next++];
      const right = climb(operand, LEVELS[operator.text] + 1);
      left = { kind: 'binary', operator, left, right, start: left.start, end: right.end };
    }
    return left;
  };
  return climb(head, 0);
}
}}

{
const node = (fields) => Object.assign(fields, { start: offset(), end: range().end });
const unsupported = (construct) => error(`${construct} are not supported`);
}

Start
  = &{ return options.rule === 'model'; } _ @Model _
  / &{ return options.rule === 'expression'; } _ @Expression (_ ";")? _
  / &{ return options.rule === 'command'; } (_ ";")* _ @(@ShellStatement (_ ";")* _)*

// Models

Model
  = imports:(@Import _)* Annotations "model" !W _ name:Name declarations:(_ @Declaration)*
    { return { name, imports, declarations }; }

Import
  = "import" !W _ names:("*" { return undefined; } / "{" _ @Names _ "}" / name:Name { return [name]; })
    _ "from" _ file:(ImportPath / "'" @$[^']* "'")
    { return node({ names, file }); }

ImportPath "a file in quotes" = '"' @$[^"]* '"'

Declaration
  = "constraints" !W { return node({ kind: 'constraints' }); }
  / Context
  / "signal" !W { unsupported('signals'); }
  / visibility:Modifiers declaration:(Enumeration / Class / Association)
    { return node({ ...declaration, visibility }); }

Modifiers
  = marks:Annotations word:(@VisibilityWord _ &Word)?
    { return word ?? marks.find(({ text }) => text !== undefined); }

VisibilityWord = ("public" / "private" / "protected") !W { return node({ text: text() }); }

Annotations = (@Annotation _)*

Annotation
  = "@" name:Word _ "(" _ values:(Word _ "=" _ @Quoted)|.., _ "," _| _ ")"
    {
      if (name.text.toLowerCase() !== 'visibility') return {};
      if (!['public', 'private', 'protected'].includes(values[0]))
        error('a visibility is "public", "private" or "protected"');
      return node({ text: values[0] });
    }

Enumeration
  = "enum" !W _ name:Name _ "{" _ literals:Word|1.., _ "," _| _ "}" (_ ";")?
    { return { kind: 'enum', name, literals }; }

Class
  = abstract:("abstract" !W _)? keyword:$("class" / "dataType" / "association" [cC] "lass") !W _ name:Name
    parents:(_ "<" _ @Names)?
    ends:(_ "between" !W @(_ @End)|2..|)?
    sections:(_ @Section)*
    whole:(_ @$("aggregation" / "composition") !W)? _ "end" !W
    {
      const all = (key) => sections.flatMap((section) => section[key] ?? []);
      if (ends && !keyword.startsWith('association')) error('only an association class has "between"');
      return {
        kind: 'class', name, isAbstract: abstract !== null, isData: keyword === 'dataType', parents: parents ?? [],
        ends: ends ?? undefined, whole: whole ?? undefined, attributes: all('attributes'),
        operations: all('operations'), invariants: all('invariants'), machines: all('machines'),
      };
    }

Section
  = "attributes" !W attributes:(_ @Attribute)* { return { attributes }; }
  / "operations" !W operations:(_ @Operation)* { return { operations }; }
  / "constraints" !W invariants:(_ @Invariant)* { return { invariants }; }
  / "statemachines" !W machines:(_ @Machine)* { return { machines }; }

Attribute
  = visibility:Modifiers name:Name _ ":" _ type:Type
    value:(_ @$("derived" / "derive" / "init") !W _ [:=] _ @Expression)? (_ ";")?
    { return node({ name, type, visibility, [value?.[0] === 'init' ? 'initial' : 'derivation']: value?.[1] }); }

Operation
  = visibility:Modifiers name:Name _ signature:Signature
    body:(_ @("=" _ query:Expression { return node({ query }); } / block:Block { return node({ block }); }))?
    conditions:(_ @Condition)* (_ ";")?
    { return node({ name, visibility, ...signature, body: body ?? undefined, conditions }); }

Signature
  = list:Parameters (_ "(" _ Names? _ ")")? result:(_ ":" _ @Type)?
    { return { parameters: list.items, list: { start: list.start, end: list.end }, result: result ?? undefined }; }

Parameters = "(" _ items:Typed|.., _ "," _| _ ")" { return node({ items }); }

Typed = name:Name _ ":" _ type:Type { return node({ name, type }); }

Condition
  = Annotations kind:$("pre" / "post") !W name:(_ @Word)? _ ":" _ body:Expression
    { return node({ kind, name: name ?? undefined, body }); }

Invariant
  = Annotations existential:("existential" !W _)? "inv" !W name:(_ @Word)? _ ":" _ body:Expression
    { return node({ kind: 'inv', name: name ?? undefined, body, isExistential: existential !== null }); }

Context
  = "context" !W _ owner:Name _ "::" _ name:Name _ signature:Signature conditions:(_ @Condition)*
    { return node({ kind: 'contract', owner, name, ...signature, conditions }); }
  / "context" !W _ variables:(@Names _ ":" !":" _)? owner:Name invariants:(_ @Invariant)*
    { return node({ kind: 'context', owner, variables: variables ?? [], invariants }); }

Association
  = keyword:AssociationWord _ name:Name _ "between" !W ends:(_ @End)|2..| _ "end" !W
    { return { kind: 'association', keyword, name, ends }; }

AssociationWord = ("association" / "aggregation" / "composition") !W { return node({ text: text() }); }

End
  = Annotations type:Name _ "[" _ multiplicity:Multiplicity _ "]" role:(_ "role" !W _ @Name)?
    marks:(_ @EndMark)* (_ ";")?
    {
      const all = (key) => marks.flatMap((mark) => mark[key] ?? []);
      return node({ type, multiplicity, role: role ?? undefined, ...Object.assign({}, ...marks),
        subsets: all('subsets'), redefines: all('redefines'), qualifiers: all('qualifiers') });
    }

EndMark
  = "ordered" !W { return { isOrdered: true }; }
  / "union" !W { return { isUnion: true }; }
  / "subsets" !W _ name:Name { return { subsets: [name] }; }
  / "redefines" !W _ name:Name { return { redefines: [name] }; }
  / "qualifier" !W _ list:Parameters { return { qualifiers: list.items }; }
  / "derive" "d"? !W _ "(" { unsupported('derived ends with parameters'); }
  / "derive" "d"? !W _ "=" _ derivation:Expression { return { derivation }; }

Multiplicity = ranges:Range|1.., _ "," _| { return node({ ranges }); }

Range
  = low:Bound high:(_ ".." _ @Bound)? { return high === null && low === Infinity ? [0, low] : [low, high ?? low]; }

Bound "a whole number or *" = [0-9]+ { return Number(text()); } / "*" { return Infinity; }

Machine
  = "psm" !W _ name:Name _ "states" !W states:(_ @State)+ _ "transitions" !W transitions:(_ @Transition)+ _ "end" !W
    { return node({ name, states, transitions }); }

State
  = !("transitions" !W) name:Name role:(_ ":" _ @Name)? invariant:(_ @Guard)?
    { return { name, role: role?.text, invariant: invariant ?? undefined }; }

Transition
  = from:Name _ "->" _ to:Name label:(_ "{" _ @(@Guard _)? @Name (_ "(" _ Parameters? _ ")" / _ Parameters)? @(_ @Guard)? _ "}")?
    { return node({ from, to, guard: label?.[0] ?? undefined, trigger: label?.[1], outcome: label?.[2] ?? undefined }); }

Guard = "[" _ @Expression _ "]"

Type
  = of:CollectionWord _ "(" _ element:Type _ ")" { return node({ kind: 'collection', of, element }); }
  / "Tuple" _ "(" _ parts:Typed|1.., _ "," _| _ ")" { return node({ kind: 'tuple', parts }); }
  / name:Name { return node({ kind: 'named', text: name.text }); }

CollectionWord "a name" = @$("Set" / "Sequence" / "Bag" / "OrderedSet" / "Collection") !W

// Statements

ShellStatement
  = "create" !W _ names:Names _ ":" _ type:Name between:Between?
    { return node({ kind: 'create', names, type, between: between ?? undefined }); }
  / "assign" !W _ names:Names _ ":=" _ "create" !W _ type:Name
    { return node({ kind: 'create', names, type, asVariables: true }); }
  / "let" !W _ name:Name type:(_ ":" _ @Type)? _ "=" _ value:Expression
    { return node({ kind: 'assign', target: { kind: 'property', name, brackets: [], start: name.start, end: name.end },
        type: type ?? undefined, value }); }
  / "openter" !W _ source:Expression call:(_ @Property)?
    { return node({ kind: 'enter', call: call ? { ...call, source, start: source.start } : source }); }
  / "opexit" !W result:(_ @Expression)? { return node({ kind: 'exit', result: result ?? undefined }); }
  / (("set" / "execute") !W _ &[a-zA-Z_$@(])? @Statement

Statements = (";" _)* @Statement|.., (_ ";")+ _| (_ ";")*

Statement
  = Block
  / "if" !W _ test:Expression _ "then" !W _ then:Body otherwise:(_ "else" !W _ @Body)? _ "end" !W
    { return node({ kind: 'if', test, then, otherwise: otherwise ?? undefined }); }
  / "for" !W _ variable:Name _ "in" !W _ over:Expression _ "do" !W _ body:Body _ "end" !W
    { return node({ kind: 'for', variable, over, body }); }
  / "while" !W _ test:Expression _ "do" !W _ body:Body _ "end" !W { return node({ kind: 'while', test, body }); }
  / "destroy" !W _ objects:Expression|1.., _ "," _| { return node({ kind: 'destroy', objects }); }
  / kind:$("insert" / "delete") !W _ between:Participants _ ("into" / "from") !W _ association:Name
    { return node({ kind, between, association }); }
  / !(("if" / "for" / "while" / "destroy") !W / ("insert" / "delete") _ "(") target:Value value:(_ ":=" _ @Value)?
    { return node(value ? { kind: 'assign', target, value } : { kind: 'evaluate', value: target }); }

Block = "begin" !W _ body:Body _ "end" !W { return node({ ...body }); }

Body
  = variables:("declare" !W _ @Typed|1.., _ "," _| (_ ";")? _)* statements:Statements
    { return node({ kind: 'block', variables: variables.flat(), statements }); }

Value
  = "new" !W _ type:Name name:(_ "(" _ @Expression? _ ")")? between:Between?
    { return node({ kind: 'new', type, name: name ?? undefined, between: between ?? undefined }); }
  / Expression

Between = _ "between" !W _ @Participants

Participants = "(" _ @Participant|2.., _ "," _| _ ")"

Participant
  = object:Value qualifiers:((_ ",")? _ "{" _ @Expressions _ "}")? { return { object, qualifiers: qualifiers ?? [] }; }

// OCL

Expressions = Expression|.., _ "," _|

Expression = head:Unary tail:(_ @Operator _ @Unary)* { return byPrecedence(head, tail); }

Operator "an operator"
  = ("<>" / "<=" / ">=" / [=<>+*/] / "-" !">" / ("and" / "or" / "xor" / "implies" / "div") !W)
    { return node({ text: text() }); }

Unary
  = operator:$("not" !W / [-+]) _ operand:Unary { return node({ kind: 'unary', operator, operand }); }
  / head:Primary tail:(_ @Selector _ @(&Word @Property))*
    { return tail.reduce((source, [selector, property]) =>
        Object.assign(property, { source, arrow: selector === '->', start: source.start }), head); }

Selector "an operator" = $("." !"." / "->")

Primary
  = Number
  / value:String { return node({ kind: 'literal', type: 'String', value }); }
  / "(" _ inner:Expression _ ")" { return node({ kind: 'group', inner }); }
  / "#" literal:Word { return node({ kind: 'enum', literal }); }
  / "@" name:Name { return node({ kind: 'object', name }); }
  / "*" { return node({ kind: 'literal', type: 'UnlimitedNatural', value: Infinity }); }
  / ("true" / "false") !W { return node({ kind: 'literal', type: 'Boolean', value: text() === 'true' }); }
  / "if" !W _ test:Expression _ "then" !W _ then:Expression _ "else" !W _ otherwise:Expression _ "endif" !W
    { return node({ kind: 'if', test, then, otherwise }); }
  / "let" !W _ bindings:Binding|1.., _ "," _| _ "in" !W _ body:Expression { return node({ kind: 'let', bindings, body }); }
  / ("null" / "oclUndefined" / "Undefined") !W type:(_ "(" _ @Type _ ")")?
    { return node({ kind: 'null', type: type ?? undefined }); }
  / "oclEmpty" _ "(" _ type:Type _ ")" { return node({ kind: 'empty', type }); }
  / &(CollectionWord _ "(") type:Type _ "{" _ "}" { return node({ kind: 'empty', type }); }
  / of:CollectionWord _ "{" _ items:Item|.., _ "," _| _ "}" { return node({ kind: 'collection', of, items }); }
  / "Tuple" _ "{" _ parts:Part|1.., _ "," _| _ "}" { return node({ kind: 'tuple', parts }); }
  / owner:Name "::" literal:Word { return node({ kind: 'enum', owner, literal }); }
  / &Name @Property

Item = from:Expression to:(_ ".." _ @Expression)? { return { from, to: to ?? undefined }; }

Binding
  = name:Name type:(_ ":" _ @Type)? _ "=" _ value:Expression { return { name, type: type ?? undefined, value }; }

Part
  = name:Word type:(_ ":" _ @Type &(_ "="))? _ [:=] _ value:Expression { return { name, type: type ?? undefined, value }; }

Property
  = name:Word &{ return TYPE_TESTS.has(name.text); } _ "(" _ type:Type _ ")"
    { return node({ kind: 'property', name, brackets: [], args: [], type }); }
  / name:Word brackets:("[" _ @Expressions _ "]")* pre:(_ "@" _ "pre" !W)? call:(_ "(" _ @Iterators? @Expressions _ ")")?
    latePre:("@pre" !W)?
    { return node({ kind: 'property', name, brackets, atPre: Boolean(pre ?? latePre), args: call?.[1], ...call?.[0] }); }

Iterators
  = variables:Variable|1.., _ "," _| accumulator:(_ ";" _ @Binding)? _ "|" _
    { return { variables, accumulator: accumulator ?? undefined }; }

Variable = name:Name type:(_ ":" _ @Type)? { return { name, type: type ?? undefined }; }

// Words

Number "a number"
  = [0-9]+ fraction:("." [0-9]+)? exponent:([eE] [+-]? [0-9]+)?
    { return node({ kind: 'literal', type: fraction || exponent ? 'Real' : 'Integer', value: Number(text()) }); }

String "a number"
  = "'" parts:($[^'\\]+ / Escape)* "'" { return parts.join(''); }
  / "'" { error('this text has no closing quote'); }
  / '"' { error("OCL writes text in single quotes, as in 'full'"); }

Quoted "text in double quotes" = '"' parts:($[^"\\]+ / Escape)* '"' { return parts.join(''); }

Escape
  = "\\u" digits:$[0-9a-fA-F]|4| { return String.fromCharCode(parseInt(digits, 16)); }
  / "\\" digits:$([0-3] [0-7]|..2| / [4-7] [0-7]?) { return String.fromCharCode(parseInt(digits, 8)); }
  / "\\" character:. { return ESCAPES[character] ?? character; }

Names = Name|1.., _ "," _|

Name "a name"
  = word:Word !{ return RESERVED.has(word.text); } inner:("#" @Word)?
    { return inner ? node({ text: inner.text, model: word.text }) : word; }

Word "a name" = [a-zA-Z_$\u00c0-\u1fff\u3040-\ud7ff] W* { return { text: text(), start: offset(), end: range().end }; }

W = [a-zA-Z0-9_\u00c0-\u1fff\u3040-\ud7ff]

_ "space"
  = ([ \t\r\n\f\u00a0\ufeff]+ / ("--" / "//") [^\r\n]* / "/*" (!"*/" .)* "*/" / UnclosedComment)*

UnclosedComment = "/*" { error('this comment has no closing */'); }
