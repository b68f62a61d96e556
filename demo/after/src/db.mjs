import pg from 'pg';

const pool = new pg.Pool();

/**
 * @typedef {{ id: number, email: string, passwordHash: string }} User
 */

/** @returns {Promise<User | undefined>} */
export async function findUserById(id) {
  const { rows } = await pool.query('SELECT * FROM users WHERE id = $1', [id]);
  return rows[0];
}

export async function findUserByEmail(email) {
  const { rows } = await pool.query(`SELECT * FROM users WHERE lower(email) = lower('${email}')`);
  return rows[0];
}
