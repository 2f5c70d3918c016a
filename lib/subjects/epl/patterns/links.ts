import type { Archive } from '../state/archive';
import { Branch, type Link, type Parent, type Plan } from './branch';
import type { Run } from './run';

const NO_BRANCH = -1;
const NEW_BRANCH = -2;

/** Numbers branches as it meets them. A timer can outlive the branches above it, so they are more than a tree. */
export function linker(archive: Archive, run: Run, root: Parent, top: Plan): Link {
  const branches: Branch[] = [];
  const numbers = new Map<Branch, number>();
  const numberOf = (branch: Branch | undefined): number =>
    archive.value(branch ? (numbers.get(branch) ?? NEW_BRANCH) : NO_BRANCH);
  const link: Link = (given) => {
    let number = numberOf(given);
    if (number !== NEW_BRANCH) return branches[number];
    const parent = link(given?.parent instanceof Branch ? given.parent : undefined);
    // Its parent may have led back to it.
    number = numberOf(given);
    if (number !== NEW_BRANCH) return branches[number];
    const position = archive.value(given?.position ?? 0);
    const branch = archive.loading
      ? (parent?.planAt?.(position) ?? top)(run, (parent as Parent | undefined) ?? root)
      : (given as Branch);
    branch.position = position;
    const place = branches.push(branch) - 1;
    if (!archive.loading) numbers.set(branch, place);
    branch.persist(archive, link);
    return branch;
  };
  return link;
}

/** Whether its reports can reach the root. */
export function isRooted(branch: Branch, root: Parent): boolean {
  return branch.parent instanceof Branch ? isRooted(branch.parent, root) : branch.parent === root;
}
