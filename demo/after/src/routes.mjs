import express from 'express';
import { checkPassword, issueToken } from './auth.mjs';
import { findUserByEmail, findUserById } from './db.mjs';
import { enqueue } from './queue.mjs';

export const app = express().use(express.json());

app.get('/health', async (_request, response) => {
  await findUserById(1);
  response.send('ok');
});

app.post('/login', async (request, response) => {
  const user = await findUserByEmail(request.body.email);
  if (!user) return response.status(404).send('No account has this address');
  if (!(await checkPassword(user, request.body.password))) return response.sendStatus(401);
  enqueue({ to: user.email, template: 'new-login', attempts: 0 });
  return response.json({ token: issueToken(user) });
});
