import type { Log } from '../log';
import type { Metrics } from './metrics';
import type { Service } from '../service';
import type { Access } from './access';
import type { ReplyStyle } from '../settings';
import type { UnreadReplies } from './unread';
import type { ViolationFeed } from './violation-feed';

/** What the routes and the WebSocket share. */
export interface Context {
  service: Service;
  access: Access;
  feed: ViolationFeed;
  unread: UnreadReplies;
  metrics: Metrics;
  /** Of the WebSocket. */
  replies: ReplyStyle;
  log: Log;
}

/** The optional start of a route, which names a specification, a session, or both. */
export const PREFIX = '{/specifications/:specification}{/sessions/:session}';
