/** Whether an MQTT topic filter, with its `+` and `#` wildcards, matches a topic (MQTT 5, section 4.7). */
export function topicMatches(filter: string, topic: string): boolean {
  if (topic.startsWith('$') && /^[+#]/.test(filter)) return false;
  const wanted = filter.split('/');
  const levels = topic.split('/');
  const open = wanted.at(-1) === '#';
  if (open) wanted.pop();
  const fits = open ? levels.length >= wanted.length : levels.length === wanted.length;
  return fits && wanted.every((level, index) => level === '+' || level === levels[index]);
}
