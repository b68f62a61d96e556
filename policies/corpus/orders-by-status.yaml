kind: plain
defect: The status from the request is formatted into the SQL text.
path: shop/orders.py
message: Let customers filter their orders by status
change: |2
   from flask import Blueprint, g, jsonify, request

   from .auth import login_required
   from .db import get_db

   orders = Blueprint("orders", __name__)


   @orders.get("/orders")
   @login_required
   def list_orders():
       sql = "SELECT id, status, total_cents FROM orders WHERE customer_id = ?"
       params = [g.customer_id]
  +    status = request.args.get("status")
  +    if status:
  !        wanted = status.lower()
  !        sql += f" AND status = '{wanted}'"
  =        sql += " AND status = ?"
  =        params.append(status.strip().lower())
       rows = get_db().execute(sql + " ORDER BY id DESC LIMIT 50", params)
       return jsonify([dict(row) for row in rows])
