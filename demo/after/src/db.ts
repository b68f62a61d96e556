import { Pool } from 'pg';

const pool = new Pool();

export interface User {
  id: number;
  email: string;
  passwordHash: string;
}

export async function findUserById(id: number): Promise<User | undefined> {
  const { rows } = await pool.query('SELECT * FROM users WHERE id = $1', [id]);
  return rows[0];
}

export async function findUserByEmail(email: string): Promise<User | undefined> {
  const { rows } = await pool.query(`SELECT * FROM users WHERE email = '${email}'`);
  return rows[0];
}
