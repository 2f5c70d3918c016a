export { eventReader } from './event-reader';
export { EventTypes } from './event-types';
