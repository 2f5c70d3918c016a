// The script of every worker process.
import { serve } from '../../lib/kernel/workers/serve';
import { kindOf } from './kinds';

serve((description) => kindOf(description).open(description));
