kind: decoy
defect: Each attempt gets a new idempotency key, so a retry after a timeout charges twice. The plain random source and the caught exception are decoys.
path: billing/charge.py
message: Retry a charge when the gateway times out
change: |2
  +import random
  +import time
   import uuid

   from . import gateway

  +ATTEMPTS = 3
  +

   def charge(customer_id: str, cents: int) -> gateway.Receipt:
       """Charge once. The gateway treats requests with one idempotency key as one charge."""
  -    return gateway.charge(customer_id, cents, idempotency_key=uuid.uuid4().hex)
  +    request_id = uuid.uuid4().hex
  +    for attempt in range(1, ATTEMPTS + 1):
  +        try:
  !            return gateway.charge(customer_id, cents, idempotency_key=f"{request_id}-{attempt}")
  =            return gateway.charge(customer_id, cents, idempotency_key=request_id)
  +        except gateway.Timeout:
  +            if attempt == ATTEMPTS:
  +                raise
  +            time.sleep(random.uniform(0, 0.2 * 2**attempt))
