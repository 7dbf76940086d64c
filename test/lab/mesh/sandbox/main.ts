// The first process in the lab's namespaces.
import { Lab, Trial } from './lab';
import { serve } from '../channel';

serve(async () => {
  const lab = await Lab.start();
  return (trial: Trial) => lab.run(trial);
});
