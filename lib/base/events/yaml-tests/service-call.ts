import { objectIn, type Json } from '../../input/json';

/** The entity of a service call's `target`, if that has nothing else. */
export function soleEntityOf(target: Json | undefined): string | undefined {
  const { entity_id: ids, ...others } = objectIn(target);
  const [id, ...more] = [ids].flat();
  const isOne = typeof id === 'string' && /^\w+\.\w+$/.test(id) && more.length === 0;
  return isOne && Object.keys(others).length === 0 ? id : undefined;
}
