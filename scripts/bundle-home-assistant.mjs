// Bundles the real Home Assistant nodes. As a dependency, Node-RED would put them in every user's palette.
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';

const PACKAGE = 'node-red-contrib-home-assistant-websocket';
const FOLDER = 'dist/lib/subjects/flow/mocks/families/home-assistant';

/** What reaches the network, the disk or the editor. `package.ts` supplies these, by the last part of their path. */
const SUPPLIED =
  /^(axios|debug|home-assistant-js-websocket|https|ws)$|\/(Comms|ConnectionLog|IssueService|StorageService|date|routes)$/;

const EDITS = [
  // These only read the states, for templates. A copy of all of them for each message would be most of a run's time.
  [
    /\b(Action|Api|CurrentState|FireEvent|GetHistory|TriggerState|WaitUntil)Controller\.js$/,
    '.getStates()',
    '.states',
  ],
  [/\bActionController\.js$|Websocket\.js$/, '.getServices()', '.services'],
  [/\bActionController\.js$/, 'this.node.debug(', '0&&this.node.debug('],
  [/Websocket\.js$/, 'u(`Send: ', '0&&u(`Send: '],
  // The virtual clock's dates are slow to make.
  [/CurrentStateController\.js$/, 'new Date(r.last_changed).getTime()', 'Date.parse(r.last_changed)'],
  [
    /EventsStateController\.js$/,
    'new Date(t.event.new_state.last_changed).getTime()',
    'Date.parse(t.event.new_state.last_changed)',
  ],
  // The package and its `homeassistant` global share our own states, which are always up to date.
  [/Websocket\.js$/, 'this.states[i]=s;', ';'],
  [/EditorContext\.js$/, ',[`ha_events:${C.HaEvent.StateChanged}`,this.#r]', ''],
  // Paths are few, and are parsed once.
  [
    /selectn.index\.js$/,
    'splits(dotted(path))',
    '(paths.get(path) ?? paths.set(path, splits(dotted(path))).get(path))',
  ],
  [/selectn.index\.js$/, 'curry2(selectn)', 'selectn; const paths = new Map()'],
  // `comparisons.ts` is to know whose comparison it is, of which entity, and with what.
  [/NodeRedContextService\.js$/, 'constructor(e){', 'constructor(e){this.node=e,'],
  [/ComparatorService\.js$/, 'this.#t=e,', 'this.#t=e,this.node=e.node,'],
  [/ComparatorService\.js$/, ',e){case"is"', ',this.operand=s,e){case"is"'],
  [/TriggerStateController\.js$/, '(n,f,p,c,{', '(n,f,p,c,{entityId:u.entityId,property:l,'],
  [/TriggerStateController\.js$/, 'a.comparatorValueDataType,{', '$&property:a.comparatorPropertyValue,'],
  [/WaitUntilController\.js$/, 'this.#t.valueType,{', '$&property:this.#t.property,'],
  [/GetEntitiesController\.js$/, 'o,s.valueType,{', '$&property:s.property,'],
  // Each run has seeded numbers of its own.
  [/lodash\.js$/, 'nativeRandom = Math.random', 'nativeRandom = () => Math.random()'],
];

const plugin = {
  name: 'home-assistant',
  setup(build) {
    build.onResolve({ filter: SUPPLIED }, ({ path: name, importer }) =>
      importer.includes(PACKAGE) ? { path: path.basename(name), external: true } : undefined,
    );
    build.onLoad(
      { filter: /(Controller|Service|Websocket|EditorContext|lodash|selectn.index)\.js$/ },
      ({ path: file }) => {
        let contents = fs.readFileSync(file, 'utf8');
        for (const [, old, edited] of EDITS.filter(([files]) => files.test(file))) {
          if (!contents.includes(old)) throw new Error(`${file} no longer has "${old}"`);
          contents = contents.replaceAll(old, edited);
        }
        return { contents };
      },
    );
  },
};

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `# ${name} ${version}\n\n${file ? fs.readFileSync(path.join(folder, file), 'utf8') : license}`;
}

export async function bundleHomeAssistant() {
  const { metafile } = await esbuild.build({
    stdin: {
      resolveDir: `node_modules/${PACKAGE}/dist`,
      contents: `module.exports = {
        start: require('./index.js'),
        migrate: require('./helpers/migrate.js').migrate,
        connections: require('./homeAssistant/index.js').homeAssistantConnections,
        InputService: require('./common/services/InputService.js').default,
        Comparator: require('./common/services/ComparatorService.js').default,
        Status: require('./common/status/Status.js').default,
        lodash: require('lodash'),
        messages: require('./locales/en-US/index.json'),
      };`,
    },
    banner: { js: 'exports.load = (require, module = {}) => {' },
    footer: { js: 'return module.exports; };' },
    outfile: `${FOLDER}/bundle.js`,
    platform: 'node',
    bundle: true,
    minifyWhitespace: true,
    metafile: true,
    plugins: [plugin],
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  fs.writeFileSync(`${FOLDER}/bundle.licenses.md`, [...new Set(folders)].sort().map(licenceOf).join('\n\n'));
}
