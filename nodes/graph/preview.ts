import type { NodeAPI } from 'node-red';
import { summarise } from '../../lib/subjects/graph/export';
import { drawModel } from '../../lib/subjects/graph/export/drawing';
import { arcCount, stateAt } from '../../lib/subjects/graph/model';
import { readModel } from '../../lib/subjects/graph/read';
import { markUnreached, type Sheet } from '../../lib/kernel/drawing';
import { sheetImage } from '../../lib/report/drawing/image';
import { textErrorOf } from '../shared/admin';
import type { FollowingNode } from '../../app/node-logic/graph/follow';
import type { Preview } from '../../app/node-logic/graph/settings';

/** Laying out more would hold up the flows. */
const MOST_ARCS_DRAWN = 80;
const CURRENT_FILL = '#a5d6a7';

/** Gives the form a picture of its model, or what is wrong with it. The deployed model shows its state and coverage. */
export function preview(RED: NodeAPI, body: unknown): Preview {
  const { id, model: text } = (body ?? {}) as { id?: unknown; model?: unknown };
  try {
    const { model, warnings } = readModel({ name: 'model', text: String(text ?? '') });
    const { following } = (RED.nodes.getNode(String(id)) as FollowingNode | null) ?? {};
    const drawn = arcCount(model) > MOST_ARCS_DRAWN ? undefined : drawModel(model, 'model');
    const sheet = drawn && following && following.text === text ? withProgress(drawn, following) : drawn;
    return { summary: summarise(model).replace(/^a/, 'A'), image: sheet && sheetImage(sheet), warnings };
  } catch (error) {
    const { reason, ...place } = textErrorOf(error);
    return { error: reason, ...place };
  }
}

function withProgress(
  sheet: Sheet,
  { follower, lastDevice }: NonNullable<FollowingNode['following']>,
): Sheet {
  const current = stateAt(follower.model, follower.stateOf(lastDevice)).name;
  const shapes = sheet.shapes.map((shape) =>
    shape.element === current ? { ...shape, fill: CURRENT_FILL } : shape,
  );
  return markUnreached({ sheets: [{ ...sheet, shapes }], icons: {} }, [follower.reached()])
    .sheets[0] as Sheet;
}
