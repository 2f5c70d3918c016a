import { LIMITS } from '../../../lib/subjects/graph/model';
import { ownSectionOnly, type CommandDeclaration, type Declarations } from '../declaration';
import * as type from '../values';
import { JUNIT, RUNTIME, SUITE } from './shared';

const MODEL_ARGUMENT = {
  '<model>': 'an event sequence graph (.esg.json, .mxe), XState JSON, or GraphWalker JSON or GraphML',
};

const COVER = {
  binding: { ...type.file, help: "what the model's events and outputs are in a flow" },
  negative: { ...type.onOff, help: 'also try, in each state, the events that must be refused' },
  length: {
    ...type.wholeNumber(1),
    placeholder: 'k',
    help: 'cover every sequence of k events',
    defaultText: 'every arc',
  },
  paths: { ...type.onOff, help: 'a test for each path that repeats no transition' },
  fewest: {
    ...type.choice('what', ['events', 'tests']),
    help: 'what to have the fewest of',
    defaultText: 'events',
  },
} satisfies Declarations;

export const MODELS = {
  model: {
    summary: 'check a model, and print it as a specification or a picture',
    arguments: MODEL_ARGUMENT,
    options: {
      binding: COVER.binding,
      ...ownSectionOnly({
        format: {
          ...type.choice('format', ['summary', 'rml', 'mermaid', 'svg']),
          help: 'what to print',
          default: 'summary',
        },
        field: {
          ...type.text('name'),
          help: 'for rml: the property that names an event',
          defaultText: 'channel',
        },
        per: { ...type.text('name'), help: 'for rml: the property that tells devices apart' },
        outputs: { ...type.onOff, help: "for rml: each event must be followed by its state's output" },
        ignoreOthers: { ...type.onOff, help: 'for rml: pass over events that the model does not name' },
      }),
    },
  },
  cover: {
    summary: 'write the shortest scenarios that take every arc of a model',
    arguments: MODEL_ARGUMENT,
    options: {
      ...COVER,
      out: { ...type.folder, help: 'where the scenarios go', default: 'scenarios', ownSectionOnly: true },
      json: RUNTIME.json,
    },
  },
  conform: {
    summary: "run a model's tests on a flow, with the model's outputs as the oracle",
    arguments: MODEL_ARGUMENT,
    runsSubject: true,
    options: {
      ...COVER,
      flow: { ...type.file, help: 'in place of the flow that the binding names', ownSectionOnly: true },
      mutants: {
        ...type.wholeNumber(1, LIMITS.sample),
        help: 'also run the tests of this many mutants of the model',
      },
      out: {
        ...type.folder,
        help: 'write a scenario for each failure here',
        ownSectionOnly: true,
        cliOnly: true,
      },
      junit: { ...JUNIT, ownSectionOnly: true },
      ...RUNTIME,
      concurrency: SUITE.concurrency,
    },
  },
} satisfies Record<string, CommandDeclaration>;

export const derive = {
  summary: 'write the test cases for a class model that follow from its requirements',
  arguments: { '<requirements>': 'events, their order and their fields, in YAML' },
  options: {
    model: {
      ...type.file,
      help: 'the .use model, for its types and boundaries',
      defaultText: 'the one that the requirements name',
    },
    out: { ...type.folder, help: 'where the cases go', default: 'derived-tests', ownSectionOnly: true },
    partial: { ...type.onOff, help: 'only the cases that expect no refusal' },
    requirementsOnly: {
      ...type.onOff,
      help: 'leave out the cases that take their expected outcome from the model',
    },
    json: { ...RUNTIME.json, help: 'print the test model, the scenarios and the list of cases as JSON' },
  },
} satisfies CommandDeclaration;
