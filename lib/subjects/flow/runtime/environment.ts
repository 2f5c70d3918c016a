import type { RunSettings } from '../../../base/events/event';

/** Sets the worker's time zone and variables for one run. The result takes the variables back. */
export function applyEnvironment({ timezone, env = {} }: RunSettings): () => void {
  const before = Object.keys(env).map((name): [string, string | undefined] => [name, process.env[name]]);
  Object.assign(process.env, env);
  // Setting it makes V8 load the zone again.
  if (process.env.TZ !== timezone) process.env.TZ = timezone;
  return () => {
    for (const [name, value] of before) {
      if (value === undefined) Reflect.deleteProperty(process.env, name);
      else process.env[name] = value;
    }
  };
}
