kind: subtle
defect: The division rounds down, so a last page that is not full cannot be reached.
path: src/paging.rs
message: Tell the listing whether there is a next page
change: |2
   const PER_PAGE: usize = 25;

   pub struct Page<'a, T> {
       pub items: &'a [T],
  +    pub has_next: bool,
   }

   /// Pages are numbered from 1. Any other number gives `None`, as does a page past the end.
   pub fn page<T>(all: &[T], number: usize) -> Option<Page<'_, T>> {
       let items = all.chunks(PER_PAGE).nth(number.checked_sub(1)?)?;
  -    Some(Page { items })
  !    let pages = all.len() / PER_PAGE;
  =    let pages = all.len().div_ceil(PER_PAGE);
  ~    Some(Page { items, has_next: number < pages })
   }
