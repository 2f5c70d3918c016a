// What `mosquitto_sub -v` prints: a topic and a payload on each line, perhaps after a time.
import { placed } from '../../base/input/input-error';
import { counted } from '../../base/text/words';
import type { TextInput } from '../read/text';
import { quoted, type Job, type Table } from '../table';
import { ANY_TIME, jsonIn, MessageLog, asPlainText, type Message } from './message-log';

const TIMED = new RegExp(String.raw`^\[?(${ANY_TIME})\]?:?( [:|-] | +|[\t,;|])(?=\S)`, 'u');
/** What `-d` adds. */
const CLIENT_TALK = /(^|\] |\d )(Client \S+ (sending|received) |Subscribed \(mid)/;
/** It may be part of a topic, unlike a date, a fraction or a column of a table. */
const TOPIC_PART = /^(?=.*\p{L})(?!.*:\/\/|\[?\d+\/\p{L}+\/\d+(:|$))[^\s,;"|{]*\/[^\s,;"|{]*$/u;
const MAX_TOPIC_WORDS = 8;
const MAX_KNOWN_TOPICS = 10_000;

interface Entry extends Message {
  /** Whether the topic could also end at another space. */
  isDoubtful?: boolean;
}

export function isMosquittoLog(input: TextInput): boolean {
  const lines = input
    .firstLines()
    .filter((line) => !/^([#"{}\]]|\[?$)/.test(line) && !CLIENT_TALK.test(line));
  const splitter = new Splitter();
  const messages = lines
    .flatMap((line) => splitter.entryOf(line) ?? [])
    .filter(({ topic }) => TOPIC_PART.test(topic.replaceAll(' ', '')));
  // With a table's separator, only JSON that is not in quotes shows that it is no table.
  const isTable = lines.some((line) => /^[\t,;|]$/.test(TIMED.exec(line)?.[2] ?? ''));
  return (
    messages.length * 2 > lines.length &&
    (!isTable || messages.some(({ payload }) => payload.startsWith('{"')))
  );
}

export function readMosquittoLog(input: TextInput, job: Job): Table {
  const log = new MessageLog(input.file, job);
  const splitter = new Splitter();
  let open: { entry: Entry; line: number } | undefined;
  let [doubtful, firstDoubt] = [0, ''];
  const close = (): void => {
    if (!open) return;
    const { entry, line } = open;
    log.add(entry, line);
    if (entry.isDoubtful && doubtful++ === 0)
      firstDoubt = placed(`the topic is taken to be ${quoted(entry.topic)}`, log.placeAt(line));
    open = undefined;
  };
  for (const { text, number: line } of input.lines()) {
    // A payload of JSON that is spread over lines.
    if (
      open &&
      /^[{[]/.test(open.entry.payload) &&
      /^[\s"{}\]]/.test(text) &&
      !splitter.entryOf(text)?.topic.includes('/')
    ) {
      open.entry.payload += `\n${text}`;
      continue;
    }
    if (/^\s*(#|$)/.test(text) || CLIENT_TALK.test(text)) continue;
    close();
    const entry = splitter.entryOf(text);
    if (entry) open = { entry, line };
    else job.badRow('this line is no topic with a payload; mend it', () => log.placeAt(line));
  }
  close();
  job.notes.push('this is a log of MQTT messages, as mosquitto_sub -v writes it');
  if (doubtful > 0) {
    job.warnings.push(
      `${firstDoubt}; in ${counted(doubtful, 'line')} it is unclear at which space the topic ends. mosquitto_sub -F %j leaves no doubt`,
    );
  }
  return log.table();
}

/** Tells a topic from its payload, when both may hold spaces. */
class Splitter {
  private readonly topicsWithSpaces = new Set<string>();

  entryOf(written: string): Entry | undefined {
    const line = asPlainText(written).trim();
    const [start = '', time, separator = ' '] = TIMED.exec(line) ?? [];
    const rest = line.slice(start.length);
    const marked = /^ +$/.test(separator) ? -1 : rest.indexOf(separator);
    const { end, isDoubtful } = marked === -1 ? this.topicEnd(rest) : { end: marked, isDoubtful: false };
    const topic = rest.slice(0, end);
    const payload = rest.slice(end + (marked === -1 ? 1 : separator.length)).trimStart();
    // A topic of one level could be the first word of any sentence.
    const isPlausible =
      topic.includes('/') ||
      (/^[\w-]+$/.test(topic) && (/^\S+$/.test(payload) || jsonIn(payload) !== undefined));
    if (!isPlausible || /[\t"+#]/.test(topic)) return undefined;
    return { time, topic, payload: payload === '(null)' ? '' : payload, isDoubtful };
  }

  private topicEnd(text: string): { end: number; isDoubtful: boolean } {
    const words = text.split(' ', MAX_TOPIC_WORDS + 1);
    const endOf = (count: number): number => words.slice(0, count).join(' ').length;
    const beforeJson = words.findIndex((word, index) => index > 0 && /^[{[]/.test(word));
    if (words.length <= 2 || beforeJson === 1 || words[1] === '') return { end: endOf(1), isDoubtful: false };
    const isName = (word: string): boolean => /^[^"{]*[^:"{]$/.test(word);
    if (
      beforeJson > 1 &&
      words.slice(0, beforeJson).every(isName) &&
      jsonIn(text.slice(endOf(beforeJson))) !== undefined
    ) {
      if (this.topicsWithSpaces.size < MAX_KNOWN_TOPICS)
        this.topicsWithSpaces.add(words.slice(0, beforeJson).join(' '));
      return { end: endOf(beforeJson), isDoubtful: false };
    }
    const known = words.findLastIndex((_, index) =>
      this.topicsWithSpaces.has(text.slice(0, endOf(index + 1))),
    );
    const slashed = words.findLastIndex((word, index) => index < words.length - 1 && TOPIC_PART.test(word));
    const count = Math.max(known, slashed, 0) + 1;
    const isOneWordLeft = words.length === count + 1;
    return { end: endOf(count), isDoubtful: !isOneWordLeft && !/^[-\d]/.test(words[count] ?? '') };
  }
}
