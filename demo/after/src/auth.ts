import bcrypt from 'bcrypt';
import jwt from 'jsonwebtoken';
import { signingKey } from './keys';
import type { User } from './db.mjs';

export function checkPassword(user: User, given: string): Promise<boolean> {
  return bcrypt.compare(given, user.passwordHash);
}

export function issueToken(user: User): string {
  return jwt.sign({ sub: user.id }, signingKey());
}
