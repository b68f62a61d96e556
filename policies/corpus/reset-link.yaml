kind: subtle
defect: Minutes is only the minute part of the age, so an old link works again in the first half of every hour.
path: Accounts/ResetLink.cs
message: Expire password reset links after half an hour
change: |2
   using System;

   namespace Shop.Accounts;

   public sealed record ResetLink(Guid UserId, DateTimeOffset IssuedAt, DateTimeOffset? UsedAt)
   {
  +    private const int LifetimeMinutes = 30;
  +
       public bool CanBeUsed(TimeProvider clock)
       {
  -        return UsedAt is null;
  +        TimeSpan age = clock.GetUtcNow() - IssuedAt;
  !        return UsedAt is null && age.Minutes < LifetimeMinutes;
  =        return UsedAt is null && age.TotalMinutes < LifetimeMinutes;
       }
   }
