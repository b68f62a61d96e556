import bcrypt from 'bcrypt';
import jwt from 'jsonwebtoken';
import { signingKey } from './keys.mjs';

export function checkPassword(user, given) {
  return bcrypt.compare(given, user.passwordHash);
}

export function issueToken(user) {
  return jwt.sign({ sub: user.id }, signingKey());
}
