import { CONFIG_FILE, type CommandDeclaration } from '../declaration';
import * as type from '../values';
import { JUNIT, RUN, STRICT, SUBJECT_ARGUMENT, SUITE } from './shared';

export const TESTING = {
  init: {
    summary: `read a flow, EPL or a model, and write a ${CONFIG_FILE} and a first scenario`,
    arguments: { '[flow]': 'the flow, EPL or model (default: the one in this folder)' },
    options: { tab: { ...RUN.tab, help: 'test this tab only' } },
  },
  config: {
    summary: 'print, as JSON, the options that test, mutate and improve take from the config file',
    options: {},
  },
  run: {
    summary: 'print the trace that a scenario gives',
    arguments: SUBJECT_ARGUMENT,
    runsSubject: true,
    options: {
      ...RUN,
      scenario: { ...type.file, help: 'the events going in, or a script', ownSectionOnly: true },
    },
  },
  test: {
    summary: "judge scenarios by their approved traces, a specification and the subject's own constraints",
    arguments: SUBJECT_ARGUMENT,
    runsSubject: true,
    options: {
      ...SUITE,
      update: { ...type.onOff, help: 'approve the traces as they are now', notInEditor: true },
      acceptErrors: {
        ...type.onOff,
        help: 'with --update, also approve uncaught errors and a suite of error replies',
        notInEditor: true,
      },
      strict: STRICT,
      bail: { ...type.onOff, help: 'stop at the first scenario that does not pass', notInEditor: true },
      junit: JUNIT,
      coverage: {
        ...type.onOff,
        help: 'list the parts of the subject that no scenario reached',
        cliOnly: true,
      },
      watch: {
        ...type.onOff,
        help: 'test again whenever the flow, a scenario or the specification changes',
        cliOnly: true,
        negatable: true,
      },
    },
  },
} satisfies Record<string, CommandDeclaration>;
