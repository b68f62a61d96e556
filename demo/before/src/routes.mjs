import express from 'express';
import { findUserById } from './db.mjs';

export const app = express().use(express.json());

app.get('/health', async (_request, response) => {
  await findUserById(1);
  response.send('ok');
});
