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
