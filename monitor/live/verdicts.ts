import type { ServiceView } from '../observer';
import type { Overview, SessionRow, SpecificationRow, Verdict } from './protocol';
import type { Selection } from './selection';

const SHOWN_SESSIONS = 20;
const WORST_FIRST: Verdict[] = ['violated', 'pending', 'accepted'];

/** Every specification, with the worst verdict of its sessions, and the sessions that matter most. */
export function verdictsOf(
  view: ServiceView,
  selection: Selection,
): Pick<Overview, 'specifications' | 'sessions'> {
  const all = view.sessions();
  const specifications = view.specifications().map(({ name }) => {
    const own = all.filter((session) => session.specification === name);
    // A shared session that nobody uses says nothing of a specification that has others.
    const used = own.filter((session) => own.length === 1 || isUsed(session));
    return summed(name, used);
  });
  const found = all.filter(
    (row) => selection.covers(row.specification) && selection.finds(row.session) && isUsed(row),
  );
  const items = WORST_FIRST.flatMap((worst) =>
    found.filter(({ verdict }) => verdict === worst).slice(0, SHOWN_SESSIONS),
  );
  return { specifications, sessions: { items: items.slice(0, SHOWN_SESSIONS), total: found.length } };
}

function isUsed({ session, events, violations }: SessionRow): boolean {
  return session !== undefined || events + violations > 0;
}

function summed(specification: string, sessions: SessionRow[]): SpecificationRow {
  return {
    specification,
    verdict: WORST_FIRST.find((worst) => sessions.some(({ verdict }) => verdict === worst)) ?? 'pending',
    events: sessions.reduce((sum, { events }) => sum + events, 0),
    violations: sessions.reduce((sum, { violations }) => sum + violations, 0),
    sessions: sessions.length,
  };
}
