//! Lists that borrow the file and decode an element when it is asked for.

use std::{fmt, marker::PhantomData};

use crate::{Int, Plain, Result, Window, number::for_width, vectorised};

/// What a list can hold.
pub trait Element<'a> {
    /// What an element needs to know beside its bytes: the parameters and the parent of a record.
    type Context: Copy + Default;

    /// The element that fills this window.
    fn at(window: Window<'a>, context: Self::Context) -> Self;
}

/// The view of a record.
pub trait Record<'a>: Element<'a> + Sized {
    /// The record at the start of a window, if it is all there.
    fn read(window: Window<'a>, context: Self::Context) -> Result<Self>;

    /// The same for a record of a list, which leaves in `context` what the next one is told.
    #[inline]
    fn read_next(window: Window<'a>, context: &mut Self::Context) -> Result<Self> {
        Self::read(window, *context)
    }

    /// Where it is in the file, and in its list.
    fn window(&self) -> Window<'a>;
}

impl<T: Plain> Element<'_> for T {
    type Context = ();

    #[inline]
    fn at(window: Window<'_>, (): ()) -> Self {
        window.get(0)
    }
}

impl<'a> Element<'a> for Window<'a> {
    type Context = ();

    #[inline]
    fn at(window: Self, (): ()) -> Self {
        window
    }
}

/// The elements of a list, in order.
#[derive(Clone, Debug)]
pub struct Iter<L>(L);

/// Gives a type that has `len`, `pop`, `pass` and `size_hint` the rest of a list's interface.
macro_rules! list {
    ($list:ident<$($param:ident: $bound:path),*> of $item:ident) => {
        impl<'a, $($param: $bound),*> $list<'a, $($param),*> {
            /// Whether it has no elements.
            #[inline]
            pub fn is_empty(&self) -> bool {
                self.first().is_none()
            }

            /// Its first element.
            #[inline]
            pub fn first(&self) -> Option<$item> {
                self.iter().next()
            }

            /// The element at `index`.
            #[inline]
            pub fn get(&self, index: usize) -> Option<$item> {
                self.iter().nth(index)
            }

            /// Its elements, in order.
            #[inline]
            pub fn iter(&self) -> Iter<Self> {
                Iter(*self)
            }
        }

        impl<'a, $($param: $bound),*> Iterator for Iter<$list<'a, $($param),*>> {
            type Item = $item;

            #[inline(always)]
            fn next(&mut self) -> Option<$item> {
                self.0.pop()
            }

            #[inline]
            fn nth(&mut self, index: usize) -> Option<$item> {
                self.0.pass(index);
                self.0.pop()
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl<'a, $($param: $bound),*> IntoIterator for $list<'a, $($param),*> {
            type Item = $item;
            type IntoIter = Iter<Self>;

            #[inline]
            fn into_iter(self) -> Iter<Self> {
                Iter(self)
            }
        }

        impl<'a, $($param: $bound),*> fmt::Debug for $list<'a, $($param),*> where $item: fmt::Debug {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(self.iter()).finish()
            }
        }

        impl<'a, $($param: $bound),*> Clone for $list<'a, $($param),*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<'a, $($param: $bound),*> Copy for $list<'a, $($param),*> {}
    };
}

/// Elements of one size.
pub struct List<'a, T: Element<'a>> {
    window: Window<'a>,
    stride: usize,
    context: T::Context,
}

list!(List<T: Element<'a>> of T);

impl<'a, T: Element<'a>> List<'a, T> {
    /// The elements of `stride` bytes that fill a window.
    #[doc(hidden)]
    #[inline]
    pub fn new(window: Window<'a>, stride: usize, context: T::Context) -> Self {
        Self { window, stride, context }
    }

    /// How many elements it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.window.len().checked_div(self.stride).unwrap_or(0)
    }

    /// The element that a stored index names.
    #[inline]
    pub fn lookup(&self, index: i64) -> Option<T> {
        self.get(index.try_into().ok()?)
    }

    /// As much as there is of `count` elements from `first`.
    #[inline]
    pub fn range(&self, first: i64, count: i64) -> Self {
        let tail = first.try_into().ok().and_then(|first| self.tail(first)).unwrap_or_default();
        let window = tail.window.array(count.clamp(0, tail.len() as i64), self.stride).unwrap_or_default();
        Self { window, ..*self }
    }

    /// All its elements.
    pub fn to_vec(&self) -> Vec<T> {
        self.iter().collect()
    }

    /// Where it is.
    #[inline]
    pub fn window(&self) -> Window<'a> {
        self.window
    }

    /// The size of an element.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    fn tail(&self, from: usize) -> Option<Self> {
        let window =
            self.window.skip(from.checked_mul(self.stride)?).with_index(self.window.index().wrapping_add(from));
        Some(Self { window, ..*self })
    }

    #[inline]
    fn pass(&mut self, count: usize) {
        *self = self.tail(count).unwrap_or_default();
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        self.window.pop(self.stride).map(|window| T::at(window, self.context))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl<'a, T: Element<'a>> ExactSizeIterator for Iter<List<'a, T>> {}

impl<'a, T: Element<'a>> Default for List<'a, T> {
    fn default() -> Self {
        Self::new(Window::default(), 0, T::Context::default())
    }
}

/// Records that differ in size. Reaching one means passing those before it.
pub struct Chain<'a, T: Record<'a>> {
    window: Window<'a>,
    context: T::Context,
    /// How many records are left, where they may have no bytes and so the window does not tell.
    left: Option<i64>,
}

impl<'a, T: Record<'a>> Default for Chain<'a, T> {
    fn default() -> Self {
        Self::new(Window::default(), T::Context::default())
    }
}

list!(Chain<T: Record<'a>> of T);

impl<'a, T: Record<'a>> Chain<'a, T> {
    /// The records that fill a window.
    #[doc(hidden)]
    #[inline]
    pub fn new(window: Window<'a>, context: T::Context) -> Self {
        Self { window, context, left: None }
    }

    /// The `count` records of a window, which may have no bytes.
    #[doc(hidden)]
    #[inline]
    pub fn sparse(window: Window<'a>, context: T::Context, count: i64) -> Self {
        Self { window, context, left: Some(if window.is_absent() { 0 } else { count }) }
    }

    /// How many records it has.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    #[inline]
    fn pass(&mut self, count: usize) {
        (0..count).map_while(|_| self.pop()).count();
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.window.next_record(
            &mut self.left,
            |rest| T::read_next(rest, &mut self.context),
            |record| record.window().len(),
        )
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.left.map_or(self.window.len(), |left| left.max(0) as usize)))
    }
}

/// Integers whose stored width the file decides.
#[derive(Default)]
pub struct Ints<'a, T> {
    list: List<'a, Window<'a>>,
    element: PhantomData<T>,
}

list!(Ints<T: Int> of T);

impl<'a, T: Int> Ints<'a, T> {
    /// The integers of `bits` that fill a window.
    #[inline]
    pub fn new(window: Window<'a>, bits: i64) -> Self {
        Self { list: List::new(window, (bits / 8).clamp(1, 8) as usize, ()), element: PhantomData }
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// The stored bytes of each.
    #[inline]
    pub fn stride(&self) -> usize {
        self.list.stride
    }

    /// Where they are.
    #[inline]
    pub fn window(&self) -> Window<'a> {
        self.list.window
    }

    /// The window of each.
    #[doc(hidden)]
    #[inline]
    pub fn windows(&self) -> List<'a, Window<'a>> {
        self.list
    }

    /// All of them, widened at the speed of memory.
    pub fn to_vec(&self) -> Vec<T> {
        if self.stride() == 3 || T::IS_SIGNED {
            return self.iter().collect();
        }
        let window = self.window();
        for_width!(self.stride(), window.is_big_endian(), |Stored, BIG| {
            // Only a size in the type lets its loop vectorise.
            let stored = window.bytes().as_chunks::<{ Stored::SIZE }>().0.iter();
            let mut all = Vec::with_capacity(stored.len());
            vectorised(
                #[inline(always)]
                || all.extend(stored.map(|bytes| T::truncate(Stored::read(bytes, BIG).widen()))),
            );
            all
        })
    }

    #[inline]
    fn read(window: Window<'_>) -> T {
        window.as_int()
    }

    #[inline]
    fn pass(&mut self, count: usize) {
        self.list.pass(count);
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        self.list.pop().map(Self::read)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.list.size_hint()
    }
}

impl<T: Int> ExactSizeIterator for Iter<Ints<'_, T>> {}

/// The records of a table that a list of indices names. An index that names nothing is passed over.
pub struct Owned<'a, T: Element<'a>, I> {
    indices: Ints<'a, I>,
    table: List<'a, T>,
}

list!(Owned<T: Element<'a>, I: Int> of T);

impl<'a, T: Element<'a>, I: Int> Owned<'a, T, I> {
    /// The records of `table` at `indices`.
    #[inline]
    pub fn new(indices: Ints<'a, I>, table: List<'a, T>) -> Self {
        Self { indices, table }
    }

    /// How many records it names.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// The indices as they are stored.
    pub fn indices(&self) -> Ints<'a, I> {
        self.indices
    }

    /// The indices that name nothing, each with its position.
    pub fn dangling(&self) -> Vec<(usize, i64)> {
        self.indices.iter().map(I::widen).enumerate().filter(|(_, index)| self.table.lookup(*index).is_none()).collect()
    }

    #[inline]
    fn pass(&mut self, count: usize) {
        (0..count).map_while(|_| self.pop()).count();
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        std::iter::from_fn(|| self.indices.pop()).find_map(|index| self.table.lookup(index.widen()))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.indices.len()))
    }
}

impl<'a, T: Element<'a>, I: Int> Default for Owned<'a, T, I> {
    fn default() -> Self {
        Self::new(Ints::new(Window::default(), 8), List::default())
    }
}
