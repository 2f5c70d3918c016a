import type { Request, Response } from 'express';
import { messageOf } from '../../lib/base/input/input-error';
import { ruleTemplates, specEngine } from '../shared/engines';

/** Gives the form the specification that its rules expand to, or what is wrong with them. */
export function expand(request: Request, response: Response): void {
  try {
    const text = ruleTemplates().expandRules((request.body as { rules?: unknown } | undefined)?.rules);
    specEngine().parseSpecification({ name: 'specification', text });
    response.json({ specification: text });
  } catch (error) {
    response.json({ error: messageOf(error) });
  }
}
