// The script of every worker process, and the one place that knows each kind of subject.
import type { EplOptions } from '../../lib/subjects/epl/subject';
import type { EmbeddedLanguage } from '../../lib/subjects/flow/model/embedded-language';
import type { FlowOptions } from '../../lib/subjects/flow/model/options';
import type { Sampling } from '../../lib/subjects/graph/mutants/sample';
import type { Subject, SubjectDescription } from '../../lib/kernel/subject';
import { serve, type OpenSubject } from '../../lib/kernel/workers/serve';

const EPL_NODE = 'shakedown-epl';

const SUBJECTS: Record<string, OpenSubject> = {
  async flow(description): Promise<Subject> {
    const [{ openFlow }, { nodePack }] = await Promise.all([
      import('../../lib/subjects/flow/subject.js'),
      import('../../nodes/headless.js'),
    ]);
    const languages = new Map<string, EmbeddedLanguage>();
    // The compiler is loaded only for a flow that needs it.
    if (description.source.text.includes(EPL_NODE))
      languages.set(EPL_NODE, (await import('./epl-in-flows.js')).eplInFlows);
    return openFlow(description as SubjectDescription<FlowOptions>, nodePack, languages);
  },
  classes: async (description) =>
    (await import('../../lib/subjects/classes/subject.js')).openClasses(description),
  epl: async (description) =>
    (await import('../../lib/subjects/epl/subject.js')).openEpl(
      description as SubjectDescription<EplOptions>,
    ),
  graph: async (description) =>
    (await import('../../lib/subjects/graph/subject.js')).openModel(
      description as SubjectDescription<Sampling>,
    ),
};

serve((description) => {
  const open = SUBJECTS[description.kind];
  if (!open) throw new Error(`there is no kind of subject called "${description.kind}"`);
  return open(description);
});
