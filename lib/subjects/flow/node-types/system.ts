import type { Json } from '../../../base/input/json';
import type { HintContext, WayIn } from '../analysis/inputs/context';
import { partAt, type InputForm } from '../analysis/inputs/form';
import { SAMPLE_BYTES } from '../analysis/inputs/shape';
import { asText } from '../analysis/inputs/text';
import {
  constant,
  either,
  memberOf,
  object,
  textsOf,
  withMember,
  type Value,
} from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { replyForm } from '../settings/inputs';
import { readValue } from '../settings/typed-values';
import type { NodeType } from './node-type';

/** For a file whose name comes from outside. */
const SOME_FILE = '/data/example.txt';

function readCommand(node: FlowNode, msg: Value, context: HintContext): void {
  const failure: Json = { reply: [{ payload: '' }, { payload: 'error' }, { payload: { code: 1 } }] };
  const hearsFailure = node.wires?.slice(1).some(({ length }) => length > 0);
  const reply = context.ask(
    replyForm(node, {
      usual: { payload: 'example' },
      takesObjects: true,
      error: 'ENOENT',
      empty: '',
      [hearsFailure ? 'others' : 'rough']: [failure],
      slots: [
        { path: ['reply', 'payload'] },
        { path: ['reply', 'rc'], type: 'number', min: 0, max: 255, step: 1 },
      ],
    }),
  );
  context.findings.duration(1000 * Number(node.timer));
  for (const port of [0, 1, 2])
    context.send(
      port,
      withMember(withMember(msg, ['rc'], []), ['payload'], port === 0 ? memberOf(reply, 'payload') : []),
    );
}

function fileForm(name: string, usual: Json = 'example'): InputForm {
  const key = ['files', name];
  return {
    id: `file ${name}`,
    kind: 'file',
    key,
    at: key,
    label: name,
    usual,
    takesObjects: true,
    slots: [{ path: key }],
    rough: [null, ''].map((content) => ({ files: { [name]: content } })),
    finish(draft) {
      // A watch node hears only of a change.
      if (draft.fires)
        draft.others.unshift({ files: { [name]: `${asText(partAt(draft.example, key) ?? '')} ` } });
    },
  };
}

function readFile(node: FlowNode, msg: Value, context: HintContext): void {
  const { findings } = context;
  const type = node.filenameType ?? (node.filename ? 'str' : 'msg');
  const name = findings.known(readValue(node.filename || 'filename', type, msg, context));
  findings.expect(name, SOME_FILE);
  const names = [
    ...textsOf(name).filter(Boolean),
    ...(findings.shapesOf(name).length > 0 ? [SOME_FILE] : []),
  ];
  const isBinary = node.format === '' || node.format === 'stream';
  const content = either(
    ...names.map((each) => context.ask(fileForm(each, isBinary ? SAMPLE_BYTES : undefined))),
  );
  context.send(0, withMember(msg, ['payload'], content));
}

/** A name with no extension is taken for a folder. */
function changedFiles(node: FlowNode): WayIn[] {
  const places = textIn(node.files)
    .split(',')
    .map((place) => place.trim());
  return places.filter(Boolean).map((place) => {
    const name = /\.\w+$/.test(place) ? place : `${place.replace(/\/$/, '')}/example.txt`;
    const msg = object(['payload', 'filename'].map((key) => [key, constant(name)]));
    return { form: fileForm(name), send: (_, context) => context.send(0, msg) };
  });
}

export default [
  { names: ['exec'], read: readCommand, drawing: { fill: '#e9967a', icon: 'cog' } },
  { names: ['file in'], read: readFile, drawing: { fill: '#deb887', icon: 'file-in' } },
  { names: ['file'], drawing: { fill: '#deb887', icon: 'file-out' } },
  { names: ['watch'], source: { ways: changedFiles }, drawing: { fill: '#deb887', icon: 'watch' } },
] satisfies NodeType[];
