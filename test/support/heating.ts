const at = (id, type, x, y, settings, ...wires) => ({
  id,
  type,
  z: 'heating',
  name: id,
  x,
  y,
  ...settings,
  wires,
});
export const reading = (id, y, celsius) =>
  at(
    id,
    'inject',
    130,
    y,
    { props: [{ p: 'payload' }], payload: `${celsius}`, payloadType: 'num', repeat: '' },
    ['plausible?'],
  );
const output = (id, y) => at(id, 'debug', 780, y, { active: true, tosidebar: true, complete: 'payload' });
const set = (to) => ({ rules: [{ t: 'set', p: 'payload', pt: 'msg', to, tot: 'str' }] });

/** A small tab as a user would draw it. Its first two injects reach all but the nodes behind a faulty reading. */
export const heating = [
  { id: 'heating', type: 'tab', label: 'Heating' },
  reading('cold', 100, 15),
  reading('warm', 160, 24),
  at(
    'plausible?',
    'switch',
    320,
    140,
    {
      property: 'payload',
      propertyType: 'msg',
      rules: [{ t: 'lt', v: '60', vt: 'num' }, { t: 'else' }],
      checkall: 'false',
      outputs: 2,
    },
    ['thermostat'],
    ['sensor fault'],
  ),
  at(
    'thermostat',
    'function',
    540,
    100,
    {
      outputs: 1,
      func: `const celsius = msg.payload;
let on = context.get('on');
if (celsius < 19) on = true;
if (celsius > 21) on = false;
context.set('on', on);
return { payload: on };`,
    },
    ['boiler'],
  ),
  at('sensor fault', 'change', 550, 200, set('Check the sensor'), ['alert']),
  output('boiler', 100),
  output('alert', 200),
];
