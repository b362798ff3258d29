describe("a stack", () => {
  it("gives back what was pushed", () => expect([1, { a: 2 }].pop()).toEqual({ a: jasmine.any(Number) }));
  it("waits", () => expectAsync(new Promise((resolve) => setTimeout(resolve, 1, 3))).toBeResolvedTo(3));
  it("is spied on", () => {
    const stack = [];
    spyOn(stack, "push");
    stack.push(1);
    expect(stack.push).toHaveBeenCalledWith(2);
  });
  xit("is skipped", () => fail());
});
