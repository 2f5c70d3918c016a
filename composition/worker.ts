// The script of every worker process, and the one place that knows each kind of subject.
import type { EplOptions } from '../lib/epl/subject';
import type { EmbeddedLanguage } from '../lib/flow/embedded-language';
import type { FlowOptions } from '../lib/flow/options';
import type { Sampling } from '../lib/graph/mutants/sample';
import type { Subject, SubjectDescription } from '../lib/mutation/subject';
import { serve, type OpenSubject } from '../lib/mutation/workers/serve';

const EPL_NODE = 'shakedown-epl';

const SUBJECTS: Record<string, OpenSubject> = {
  async flow(description): Promise<Subject> {
    const [{ openFlow }, { nodePack }] = await Promise.all([
      import('../lib/flow/subject.js'),
      import('../nodes/headless.js'),
    ]);
    const languages = new Map<string, EmbeddedLanguage>();
    // The compiler is loaded only for a flow that needs it.
    if (description.source.text.includes(EPL_NODE))
      languages.set(EPL_NODE, (await import('./epl-in-flows.js')).eplInFlows);
    return openFlow(description as SubjectDescription<FlowOptions>, nodePack, languages);
  },
  classes: async (description) => (await import('../lib/classes/subject.js')).openClasses(description),
  epl: async (description) =>
    (await import('../lib/epl/subject.js')).openEpl(description as SubjectDescription<EplOptions>),
  graph: async (description) =>
    (await import('../lib/graph/subject.js')).openModel(description as SubjectDescription<Sampling>),
};

serve((description) => {
  const open = SUBJECTS[description.kind];
  if (!open) throw new Error(`there is no kind of subject called "${description.kind}"`);
  return open(description);
});
