kind: plain
defect: A customer with no default address makes the lookup undefined, and it is used all the same.
path: src/checkout/shipping-label.ts
message: Show the default address at checkout
change: |2
   export interface Address {
     street: string;
     city: string;
     isDefault: boolean;
   }

   export interface Customer {
     name: string;
     /** Empty until the first order is placed. */
     addresses: Address[];
   }

   export function shippingLabel(customer: Customer): string {
  -  return customer.name;
  !  const address = customer.addresses.find((candidate) => candidate.isDefault) as Address;
  !  return [customer.name, address.street, address.city].filter(Boolean).join(', ');
  =  const address = customer.addresses.find(({ isDefault }) => isDefault);
  =  return [customer.name, address?.street, address?.city].filter(Boolean).join(', ');
   }
