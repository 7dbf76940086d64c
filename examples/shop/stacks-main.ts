import { addShopStacks } from './stacks';
import { newApp } from '../stacks/app';

const app = newApp();
addShopStacks(app);
app.synth();
