import { CONFIG_FILE, ownSectionOnly, type CommandDeclaration } from '../declaration';
import * as type from '../values';
import { RUNTIME, SUITE } from './shared';

export const diff = {
  summary: 'search for input on which two versions of a flow behave differently',
  arguments: {
    '[old]': `the old version; with --since or an upgrade, the flow (default: the subject in ${CONFIG_FILE}, or flows.json)`,
    '[new]': 'the new version',
  },
  runsSubject: true,
  options: {
    ...RUNTIME,
    concurrency: {
      ...SUITE.concurrency,
      help: 'the most workers at once, with at least one for each version',
    },
    scenario: {
      ...SUITE.scenario,
      help: 'scenarios or imported history to play on both versions, and sum up',
    },
    ignore: SUITE.ignore,
    tolerance: SUITE.tolerance,
    ...ownSectionOnly({
      since: {
        ...type.text('revision'),
        help: 'take the old version from this git revision, such as HEAD or main',
        notInEditor: true,
      },
      oldNodeRed: {
        ...type.folder,
        help: 'the folder of the Node-RED that the old version runs on',
        defaultText: 'that of the new version',
        notInEditor: true,
      },
      oldUserDir: {
        ...type.folder,
        help: "where the old version's contributed nodes and modules are",
        defaultText: 'where those of the new version are',
        notInEditor: true,
      },
      time: {
        ...type.duration,
        help: 'how long the whole command may take',
        defaultText: '30s, unless there is --tries',
      },
      tries: { ...type.wholeNumber(0), help: 'the most scenarios to try' },
      out: {
        ...type.folder,
        help: 'where the scenarios and index.html go',
        default: 'shakedown-report/diff',
        notInEditor: true,
      },
      format: {
        ...type.choice('format', ['text', 'markdown']),
        help: 'how to print the result',
        defaultText: 'text',
        cliOnly: true,
        conflicts: ['json'],
      },
    }),
  },
} satisfies CommandDeclaration;
