// On its way to a service, an event carries its views in a property of its own.
import { isJsonObject, type Json } from '../base/input/json';
import type { Views } from '../spec/contract';

export const packViews = (event: Json, $views?: Views): Json =>
  $views && isJsonObject(event) ? { ...event, $views } : event;

export function unpackViews(sent: Json): { event: Json; views?: Views } {
  if (!isJsonObject(sent) || !isJsonObject(sent.$views)) return { event: sent };
  const { $views, ...event } = sent;
  return { event, views: $views };
}
