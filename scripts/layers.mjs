// Which folder may import which, as an ESLint rule. docs/contributing/architecture.md draws the layers.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { ROOT, sourceFiles } from './project.mjs';

const PRODUCT = ['nodes', 'cli', 'app', 'monitor', 'lib'];

/** What each part may import besides itself. A file belongs to the first part that holds it; `*` is any one folder. */
const LAYERS = [
  { part: 'test', may: ['bench', 'demo', ...PRODUCT] },
  { part: 'bench', may: PRODUCT },
  { part: 'demo', may: PRODUCT },
  { part: 'nodes', may: ['app', 'monitor', 'lib'] },
  { part: 'cli', may: ['app', 'monitor', 'lib'] },
  { part: 'app', may: ['lib'] },
  { part: 'monitor', may: ['lib'] },
  { part: 'lib/base', may: [] },
  { part: 'lib/spec', may: ['lib/base'] },
  { part: 'lib/kernel', may: ['lib/base', 'lib/spec'] },
  { part: 'lib/mutation', may: ['lib'], except: ['lib/search', 'lib/subjects'] },
  { part: 'lib/subjects/*', may: ['lib'], except: ['lib/subjects'] },
  { part: 'lib/*', may: ['lib'], except: ['lib/subjects'] },
];

/** The only folders that may import each other: a parser's or a compiler's own recursion. */
const RECURSIONS = [
  {
    folders: ['model', 'ocl', 'state'].map((name) => `lib/subjects/classes/${name}`),
    reason: 'OCL is compiled against the model and reads the state, whose operations and rules are OCL again',
  },
  {
    folders: ['methods', 'operators'].map((name) => `lib/subjects/epl/expressions/${name}`),
    reason: "a method's arguments and an operator's operands are expressions again",
  },
];

const isIn = (file, folder) => `${file}/`.startsWith(`${folder}/`);

/** The relative imports of all files, of types and at run time too. `sources` maps paths to texts. */
function importsIn(sources) {
  const imports = [];
  for (const [from, text] of sources) {
    const tree = ts.createSourceFile(from, text, ts.ScriptTarget.Latest);
    const visit = (node) => {
      const name = moduleNamedBy(node)?.text;
      if (name?.startsWith('.')) {
        const stem = path.posix.join(path.posix.dirname(from), name).replace(/\.js$|\/$/, '');
        const to = [`${stem}.ts`, `${stem}/index.ts`].find((file) => sources.has(file));
        const { line } = tree.getLineAndCharacterOfPosition(node.getStart(tree));
        if (to) imports.push({ from, to, line: line + 1 });
      }
      ts.forEachChild(node, visit);
    };
    visit(tree);
  }
  return imports;
}

function moduleNamedBy(node) {
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (!ts.isCallExpression(node)) return node.moduleSpecifier;
  const { kind, text } = node.expression;
  return kind === ts.SyntaxKind.ImportKeyword || text === 'require' ? node.arguments[0] : undefined;
}

function layerProblem({ from, to, line }) {
  const steps = from.split('/');
  const filledIn = (part) => part.replace('*', steps[part.split('/').length - 1]);
  const {
    part = steps[0],
    may = [],
    except = [],
  } = LAYERS.find(({ part }) => isIn(from, filledIn(part))) ?? {};
  const holds = (folder) => isIn(to, folder);
  if (holds(filledIn(part)) || (may.some(holds) && !except.some(holds))) return [];
  return { file: from, line, message: `${filledIn(part)} may not import ${to}` };
}

/** An import links the two entries, files or folders, at which its paths part. Gives entry → entry → imports. */
function siblingLinks(imports) {
  const links = new Map();
  for (const each of imports) {
    const paths = [each.from.split('/'), each.to.split('/')];
    const depth = paths[0].findIndex((step, at) => step !== paths[1][at]);
    const [from, to] = paths.map((steps) => steps.slice(0, depth + 1).join('/'));
    if (!links.has(from)) links.set(from, new Map());
    links.get(from).set(to, [...(links.get(from).get(to) ?? []), each]);
  }
  return links;
}

function cycleProblems(links) {
  const reach = new Map();
  for (const [entry, targets] of links) {
    const found = new Set(targets.keys());
    for (const next of found) for (const further of links.get(next)?.keys() ?? []) found.add(further);
    reach.set(entry, found);
  }
  const isFolder = (entry) => !entry.endsWith('.ts');
  const isRecursion = (entries) =>
    RECURSIONS.some(({ folders }) => entries.filter(isFolder).every((entry) => folders.includes(entry)));
  return [...reach].flatMap(([entry, found]) => {
    const cycle = [...found].filter((other) => reach.get(other)?.has(entry)).sort();
    if (cycle[0] !== entry || cycle.filter(isFolder).length < 2 || isRecursion(cycle)) return [];
    // The link with the fewest imports is the likeliest to be the mistake.
    const [[{ from, line }]] = cycle
      .flatMap((one) => cycle.map((other) => !isRecursion([one, other]) && links.get(one).get(other)))
      .filter(Boolean)
      .sort((one, other) => one.length - other.length);
    return { file: from, line, message: `this import is part of a cycle between ${cycle.join(', ')}` };
  });
}

export function importProblems(sources) {
  const imports = importsIn(sources);
  const outsideTests = imports.filter(({ from, to }) => !isIn(from, 'test') && !isIn(to, 'test'));
  return [...imports.flatMap(layerProblem), ...cycleProblems(siblingLinks(outsideTests))];
}

const posix = (file) => file.replaceAll(path.sep, '/');
let sources;
let problems;

export const layersRule = {
  create: (context) => ({
    Program() {
      sources ??= new Map(
        sourceFiles()
          .filter((file) => file.endsWith('.ts'))
          .map((file) => [posix(file), fs.readFileSync(path.join(ROOT, file), 'utf8')]),
      );
      const linted = posix(path.relative(ROOT, context.filename));
      // An editor lints text that has not been saved.
      const { text } = context.sourceCode;
      if (!problems || sources.get(linted) !== text) problems = importProblems(sources.set(linted, text));
      for (const { line, message } of problems.filter(({ file }) => file === linted))
        context.report({ loc: { line, column: 0 }, message: `${message}; see scripts/layers.mjs` });
    },
  }),
};
