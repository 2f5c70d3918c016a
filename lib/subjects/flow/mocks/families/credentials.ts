import type { Message } from '../../runtime/internals';
import { fieldsOf } from './kind';

const CREDENTIAL =
  /^(credentials?|pass(word|wd)?|secret|(access|auth)?[-_]?token|(x-)?api[-_]?key|(proxy-)?authorization|cookies?)$/i;

/** Leaves out the properties and headers through which nodes take credentials. */
export function withoutCredentials(data: Message): Message {
  const without = (fields: Message): Message =>
    Object.fromEntries(Object.entries(fields).filter(([key]) => !CREDENTIAL.test(key)));
  const rest = without(data);
  return typeof rest.headers === 'object' ? { ...rest, headers: without(fieldsOf(rest.headers)) } : rest;
}
